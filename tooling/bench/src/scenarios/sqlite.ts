import { connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import type { Contest, Scenario } from '../scenario.js';
import { LINEITEM_CENTS, LINEITEM_SUMS, loadLineitem } from '../workloads/lineitem.js';
import { copyLineitemToSqlite } from '../workloads/sqlite.js';

const extract = { sql: 'SELECT * FROM lineitem', format: 'arrow', sums: LINEITEM_SUMS, cents: LINEITEM_CENTS } as const;

export default {
  title: 'SQLite to Arrow files',
  async prepare({ rows, servers }): Promise<Contest> {
    const source = await servers.postgres();
    const expected = await loadLineitem(source, rows);
    const path = await copyLineitemToSqlite(source, await servers.files(), rows);
    const contender = querybasketExtract({ ...extract, url: `sqlite:${path}` });
    const against = await connectorx({ ...extract, url: `sqlite://${path}`, partitionOn: 'l_orderkey' });
    return { contenders: [contender, against], expected, targets: [{ contender, against, maxRatio: 1.5 }] };
  },
} satisfies Scenario;
