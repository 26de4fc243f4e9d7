import { createClient } from '@querybasket/orchestrator';

const run = await createClient({ redis: process.env.QUERYBASKET_REDIS_URL }).enqueue({
  // Running this script again follows the same run.
  runId: 'backfill-slugs',
  database: 'prod',
  query: 'SELECT id, title FROM articles',
  splitSize: 1_000,
  // With no snapshot to hold, the run depends on no one worker, and does not hold up vacuum.
  consistency: 'page',
  task: 'slugs',
});
const counts = await run.wait({ onProgress: ({ pagesDone, pages }) => console.error(`${pagesDone}/${pages} pages`) });
console.log(`Filled ${counts.reduce((sum, count) => sum + count)} rows.`);
