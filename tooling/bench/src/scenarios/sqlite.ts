import { connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { MAX_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';
import { copyLineitemToSqlite } from '../workloads/sqlite.js';

const extract = { ...ALL_LINEITEM, format: 'arrow' } as const;

export default {
  title: 'SQLite to Arrow files',
  throughput: true,
  async prepare({ rows, servers }): Promise<Contest> {
    const source = await servers.postgres();
    const expected = await loadLineitem(source, rows);
    const path = await copyLineitemToSqlite(source, await servers.files(), rows);
    const contender = querybasketExtract({ ...extract, url: `sqlite:${path}` });
    const against = await connectorx({ ...extract, url: `sqlite://${path}`, partitionOn: 'l_orderkey' });
    return {
      contenders: [contender, against],
      expected,
      targets: [
        { contender, against, maxRatio: 1 },
        { contender, maxMegabytes: MAX_MEGABYTES },
      ],
    };
  },
} satisfies Scenario;
