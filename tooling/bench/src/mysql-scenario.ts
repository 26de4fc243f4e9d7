import { connectorx } from './contenders/python.js';
import { querybasketExtract } from './contenders/querybasket.js';
import { mysql2Stream } from './contenders/rows.js';
import type { Contest, Scenario } from './scenario.js';
import { ALL_LINEITEM } from './workloads/lineitem.js';
import { serveLineitem } from './workloads/mysql.js';

const extract = { ...ALL_LINEITEM, format: 'arrow' } as const;

/** The one contest that MySQL and MariaDB both run. Nobody uses TLS. */
export function lineitemOn(engine: 'mysql' | 'mariadb', title: string): Scenario {
  return {
    title,
    throughput: true,
    async prepare(setup): Promise<Contest> {
      const { server, peerUrl: url, expected } = await serveLineitem(engine, setup);
      const contender = querybasketExtract({ ...extract, url: server.url });
      const driver = mysql2Stream(url, extract.sql, extract.sums);
      const peer = await connectorx({ ...extract, url, partitionOn: 'l_orderkey' });
      const targets = [
        { contender, against: driver, minSpeedup: 1.7 },
        { contender, against: peer, maxRatio: 0.8 },
      ];
      return { contenders: [contender, driver, peer], expected, targets };
    },
  };
}
