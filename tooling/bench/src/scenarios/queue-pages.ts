import { readdir } from 'node:fs/promises';
import { querybasketExtract } from '../contenders/querybasket.js';
import { queuedExtract } from '../contenders/queue.js';
import { FULL_ROWS, type Contender, type Contest, type Scenario } from '../scenario.js';
import { loadNumbers } from '../workloads/numbers.js';

const FULL_PAGES = 10_000;
const SPLIT_SIZE = 10;
const MAX_MS_A_PAGE = 10;

export default {
  title: '10,000 pages of 10 rows from PostgreSQL to CSV, through the queue and without it',
  runs: 1,
  async prepare({ rows, servers }): Promise<Contest> {
    const [server, redis] = await Promise.all([servers.postgres(), servers.redis()]);
    const pages = Math.max(2, Math.round((FULL_PAGES * rows) / FULL_ROWS));
    const totals = await loadNumbers(server, pages * SPLIT_SIZE);
    const extract = { url: server.url, sql: 'SELECT * FROM numbers', format: 'csv', sums: ['id'] } as const;
    const flags = ['--concurrency', '1', '--split-size', String(SPLIT_SIZE)];
    const local = countingPages(querybasketExtract({ ...extract, name: 'local', flags }));
    const queued = countingPages(queuedExtract({ ...extract, redis: redis.url, workers: 1, splitSize: SPLIT_SIZE }));
    const work = `Queueing ${pages.toLocaleString('en-GB')} pages`;
    return {
      contenders: [queued, local],
      expected: { ...totals, pages: String(pages) },
      targets: [{ work, contender: queued, against: local, maxExtraMs: pages * MAX_MS_A_PAGE }],
    };
  },
} satisfies Scenario;

function countingPages(contender: Contender): Contender {
  return {
    ...contender,
    totals: async (output, stdout) => ({
      ...(await contender.totals(output, stdout)),
      pages: String((await readdir(output)).filter((name) => name.endsWith('.csv')).length),
    }),
  };
}
