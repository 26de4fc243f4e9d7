import { adbc, connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { CPU_RATIO, SIZE_RATIO } from '../formulas.js';
import { MAX_PARQUET_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';

export default {
  title: 'PostgreSQL to Parquet',
  throughput: true,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const extract = { ...ALL_LINEITEM, url: server.url, format: 'parquet' } as const;
    const contender = querybasketExtract(extract);
    const streamed = await adbc({ ...extract, name: 'ADBC plus pyarrow' });
    const partitioned = await connectorx({ ...extract, name: 'ConnectorX plus pyarrow', partitionOn: 'l_orderkey' });
    return {
      contenders: [streamed, contender, partitioned],
      expected,
      targets: [
        { contender, against: streamed, maxRatio: 0.75 },
        { contender, against: streamed, ...CPU_RATIO, max: 1 },
        { contender, against: streamed, ...SIZE_RATIO, max: 1 },
        { contender, against: partitioned, maxRatio: 0.6 },
        { contender, maxMegabytes: MAX_PARQUET_MEGABYTES },
      ],
    };
  },
} satisfies Scenario;
