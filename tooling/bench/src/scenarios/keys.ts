import { querybasketExtract, TWO_AT_ONCE } from '../contenders/querybasket.js';
import { largestPage } from '../probes.js';
import type { Contest, Scenario, Target } from '../scenario.js';
import { loadOnce, serverTotals } from '../workloads/postgres.js';

const PAGES = 30;

/** Unique keys from the row's number `i`, which equal steps between the least and the greatest would cut badly. */
const KEYS = {
  skewed: 'i + floor(1e15 * (i::float8 / :rows) ^ 20)::bigint',
  sparse: 'i + (1::bigint << floor(sqrt(3600::float8 * i / :rows))::integer)',
  text: `CASE WHEN i % 10 = 0 THEN md5(i::text) ELSE 'https://example.com/item/' || i END`,
};

export default {
  title: 'Page sizes with awkward keys',
  async prepare({ rows: wanted, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const rows = Math.ceil(wanted / 3);
    const splitSize = Math.ceil(rows / PAGES);
    const flags = [...TWO_AT_ONCE, '--strategy', 'key', '--split-size', String(splitSize)];
    const targets: Target[] = [];
    for (const [kind, key] of Object.entries(KEYS)) {
      const table = `${kind}_keys`;
      await loadOnce(server, table, rows, () =>
        server.sql(`
          DROP TABLE IF EXISTS ${table};
          CREATE TABLE ${table} AS
            SELECT ${key.replace(':rows', String(rows))} AS key, i FROM generate_series(1, ${rows}) AS i;
          ALTER TABLE ${table} ADD PRIMARY KEY (key);
          VACUUM (FREEZE, ANALYZE) ${table};`),
      );
      const extract = { name: `${kind} key`, url: server.url, sql: `SELECT * FROM ${table}`, sums: ['i'], flags };
      const contender = {
        ...querybasketExtract({ ...extract, format: 'arrow' }),
        expected: await serverTotals(server, table, extract.sums),
        probe: largestPage(splitSize),
      };
      targets.push({ work: `A ${kind} key`, contender, probed: 'Largest page / target', maxProbed: 2 });
    }
    return { contenders: targets.map(({ contender }) => contender), expected: {}, targets };
  },
} satisfies Scenario;
