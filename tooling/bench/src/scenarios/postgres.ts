import { binaryCopyFloor } from '../contenders/psql.js';
import { adbc, connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { ROWS_READ_TARGET, rowsRead } from '../probes.js';
import { MAX_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';
import { halvesOf } from '../workloads/postgres.js';

export default {
  title: 'PostgreSQL to Arrow files',
  throughput: true,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const extract = { ...ALL_LINEITEM, url: server.url, format: 'arrow' } as const;
    const contender = { ...querybasketExtract(extract), probe: rowsRead(server, 'lineitem', rows) };
    const partitioned = await connectorx({ ...extract, partitionOn: 'l_orderkey' });
    const streamed = await adbc(extract);
    const floor = binaryCopyFloor(server, await halvesOf(server, 'lineitem'), expected.rows!);
    return {
      contenders: [contender, partitioned, streamed, floor],
      expected,
      targets: [
        { contender, against: partitioned, maxRatio: 0.65 },
        { contender, against: streamed, maxRatio: 1 },
        { contender, against: floor, maxRatio: 1.25 },
        { contender, maxMegabytes: MAX_MEGABYTES },
        { contender, ...ROWS_READ_TARGET },
      ],
    };
  },
} satisfies Scenario;
