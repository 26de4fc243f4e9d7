import { pgQueryStream } from '../contenders/pg-query-stream.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import type { Contest, Scenario } from '../scenario.js';
import { LINEITEM_SUMS, loadLineitem } from '../workloads/lineitem.js';

const sql = 'SELECT * FROM lineitem';

export default {
  title: 'PostgreSQL lineitem to Arrow files at concurrency 2, beside pg-query-stream',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const querybasket = querybasketExtract({ url: server.url, sql, format: 'arrow', sums: LINEITEM_SUMS });
    const driver = pgQueryStream(server.url, sql, LINEITEM_SUMS);
    return {
      contenders: [querybasket, driver],
      expected: await loadLineitem(server, rows),
      targets: [
        { contender: querybasket, against: driver, maxRatio: 1 / 5 },
        { contender: querybasket, maxMegabytes: 500 },
      ],
    };
  },
} satisfies Scenario;
