import { fileURLToPath } from 'node:url';
import { FULL_ROWS, type Contender, type Contest, type Scenario, type Totals } from '../scenario.js';
import { loadOnce, serverTotals } from '../workloads/postgres.js';

const PROGRAM = fileURLToPath(new URL('../programs/lookup.js', import.meta.url));
const FULL_LOOKUPS = 100_000;

export default {
  title: 'Distinct lookups by primary key on PostgreSQL, beside a prepared-statement loop on one connection',
  async prepare({ rows, servers }): Promise<Contest> {
    const count = Math.ceil((rows * FULL_LOOKUPS) / FULL_ROWS);
    const server = await servers.postgres();
    await loadOnce(server, 'accounts', count, () =>
      server.sql(`
        DROP TABLE IF EXISTS accounts;
        CREATE TABLE accounts AS SELECT id, 'Account ' || id AS name, id % 9973 AS balance FROM generate_series(1, ${count}) id;
        ALTER TABLE accounts ADD PRIMARY KEY (id);
        VACUUM (FREEZE, ANALYZE) accounts;`),
    );
    const contender = (name: string, way: string): Contender => ({
      name,
      command: () => [process.execPath, PROGRAM, way, server.url, String(count)],
      totals: (_output, stdout) => Promise.resolve(JSON.parse(stdout) as Totals),
    });
    const querybasket = contender('querybasket', 'querybasket');
    const loop = contender('pg, prepared loop', 'loop');
    return {
      contenders: [querybasket, loop],
      expected: await serverTotals(server, 'accounts', ['balance']),
      targets: [
        { contender: querybasket, against: loop, maxRatio: 1 / 10 },
        { contender: querybasket, maxMegabytes: 200 },
      ],
    };
  },
} satisfies Scenario;
