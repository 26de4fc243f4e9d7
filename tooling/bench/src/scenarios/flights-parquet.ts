import { querybasketExtract } from '../contenders/querybasket.js';
import type { Contest, Scenario } from '../scenario.js';
import { FLIGHT_SUMS, loadFlights } from '../workloads/flights.js';

const sql = 'SELECT * FROM flights';

export default {
  title: 'Keyless flights from PostgreSQL to Parquet at concurrency 2, read back by DuckDB',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const querybasket = querybasketExtract({ url: server.url, sql, format: 'parquet', sums: FLIGHT_SUMS });
    return {
      contenders: [querybasket],
      expected: await loadFlights(server, rows),
      targets: [{ contender: querybasket, maxMegabytes: 500 }],
    };
  },
} satisfies Scenario;
