import { connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { MAX_PARQUET_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { ALL_LINEITEM } from '../workloads/lineitem.js';
import { serveLineitem } from '../workloads/mysql.js';

const extract = { ...ALL_LINEITEM, format: 'parquet' } as const;

export default {
  title: 'MariaDB to Parquet',
  throughput: true,
  async prepare(setup): Promise<Contest> {
    const { server, peerUrl, expected } = await serveLineitem('mariadb', setup);
    const contender = querybasketExtract({ ...extract, url: server.url });
    const against = await connectorx({
      ...extract,
      name: 'ConnectorX plus pyarrow',
      url: peerUrl,
      partitionOn: 'l_orderkey',
    });
    const targets = [
      { contender, against, maxRatio: 0.7 },
      { contender, maxMegabytes: MAX_PARQUET_MEGABYTES },
    ];
    return { contenders: [contender, against], expected, targets };
  },
} satisfies Scenario;
