import { connectorx } from './contenders/python.js';
import { querybasketExtract } from './contenders/querybasket.js';
import { mysql2Stream } from './contenders/rows.js';
import type { Contest, Scenario } from './scenario.js';
import { LINEITEM_CENTS, LINEITEM_SUMS, loadLineitem } from './workloads/lineitem.js';
import { copyLineitemToMysql } from './workloads/mysql.js';

const extract = { sql: 'SELECT * FROM lineitem', format: 'arrow', sums: LINEITEM_SUMS, cents: LINEITEM_CENTS } as const;

/** The one contest that MySQL and MariaDB both run. Nobody uses TLS. */
export function lineitemOn(engine: 'mysql' | 'mariadb', title: string): Scenario {
  return {
    title,
    async prepare({ rows, servers }): Promise<Contest> {
      const [source, server] = [await servers.postgres(), await servers.mysql(engine)];
      const expected = await loadLineitem(source, rows);
      await copyLineitemToMysql(source, server, await servers.files());
      const url = server.url.replace(/^mariadb/, 'mysql');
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
