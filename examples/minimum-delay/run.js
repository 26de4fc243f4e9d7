import { createClient } from '@querybasket/orchestrator';

const run = await createClient({ redis: process.env.QUERYBASKET_REDIS_URL }).enqueue({
  database: 'prod',
  query: 'SELECT delay FROM flights',
  splitSize: 10_000,
  task: 'minimumDelay',
});
const minimums = await run.wait();
console.log(`The minimum delay is ${Math.min(...minimums)} minutes, from ${minimums.length} pages.`);
