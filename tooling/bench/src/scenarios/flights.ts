import { connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { ROWS_READ_TARGET, rowsRead } from '../probes.js';
import { MAX_PARQUET_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { FLIGHT_SUMS, loadFlights } from '../workloads/flights.js';
import { halvesOf } from '../workloads/postgres.js';

export default {
  title: 'Keyless flights to Arrow files',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadFlights(server, rows);
    const extract = { url: server.url, sql: 'SELECT * FROM flights', format: 'arrow', sums: FLIGHT_SUMS } as const;
    const arrow = querybasketExtract({ ...extract, name: 'querybasket, Arrow' });
    arrow.probe = rowsRead(server, 'flights', Number(expected.rows));
    const parquet = querybasketExtract({ ...extract, name: 'querybasket, Parquet', format: 'parquet' });
    // ConnectorX cannot split this table evenly by itself, so it also runs with the best split that its user could write.
    const peers = [
      await connectorx({ ...extract, name: 'ConnectorX, cut on distance', partitionOn: 'distance' }),
      await connectorx({
        ...extract,
        name: 'ConnectorX, given ctid halves',
        queries: await halvesOf(server, 'flights'),
      }),
    ];
    return {
      contenders: [arrow, ...peers, parquet],
      expected,
      targets: [
        ...peers.map((against) => ({ contender: arrow, against, maxRatio: 0.7 })),
        { contender: arrow, ...ROWS_READ_TARGET },
        { work: 'Keyless flights to Parquet', contender: parquet, maxMegabytes: MAX_PARQUET_MEGABYTES },
      ],
    };
  },
} satisfies Scenario;
