import { querybasketExtract } from '../contenders/querybasket.js';
import { pgQueryStream, querybasketRows } from '../contenders/rows.js';
import type { Contest, Scenario } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';

const { sql, sums } = ALL_LINEITEM;

export default {
  title: "PostgreSQL beside the driver's row stream",
  throughput: true,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const { url } = server;
    const arrow = querybasketExtract({ url, sql, sums, name: 'querybasket, Arrow', format: 'arrow' });
    const objects = querybasketRows(url, sql, sums);
    const driver = pgQueryStream(url, sql, sums);
    return {
      contenders: [arrow, objects, driver],
      expected,
      targets: [
        { work: 'PostgreSQL to Arrow files', contender: arrow, against: driver, minSpeedup: 5 },
        { work: 'db.rows on PostgreSQL', contender: objects, against: driver, maxRatio: 0.4 },
      ],
    };
  },
} satisfies Scenario;
