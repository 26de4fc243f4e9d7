import { binaryCopyFloor, psqlCsv } from '../contenders/psql.js';
import { adbc, connectorx } from '../contenders/python.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { pgQueryStream, querybasketRows } from '../contenders/rows.js';
import { ROWS_READ_TARGET, rowsRead } from '../probes.js';
import { MAX_MEGABYTES, type Contest, type Scenario } from '../scenario.js';
import { LINEITEM_CENTS, LINEITEM_SUMS as sums, loadLineitem } from '../workloads/lineitem.js';
import { halvesOf } from '../workloads/postgres.js';

const sql = 'SELECT * FROM lineitem';

export default {
  title: 'PostgreSQL lineitem to Arrow, Parquet, CSV and rows',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const { url } = server;
    const ours = { url, sql, sums };
    const theirs = { ...ours, cents: LINEITEM_CENTS, partitionOn: 'l_orderkey' };

    const arrow = querybasketExtract({ ...ours, name: 'querybasket, Arrow', format: 'arrow' });
    arrow.probe = rowsRead(server, 'lineitem', rows);
    const cxArrow = await connectorx({ ...theirs, format: 'arrow' });
    const adbcArrow = await adbc(theirs);
    const floor = binaryCopyFloor(server, await halvesOf(server, 'lineitem'), expected.rows!);
    const parquet = querybasketExtract({ ...ours, name: 'querybasket, Parquet', format: 'parquet' });
    const cxParquet = await connectorx({ ...theirs, name: 'ConnectorX plus pyarrow', format: 'parquet' });
    const csv = querybasketExtract({ ...ours, name: 'querybasket, CSV', format: 'csv' });
    const psql = psqlCsv(server, sql, sums);
    const objects = querybasketRows(url, sql, sums);
    const driver = pgQueryStream(url, sql, sums);

    const toArrow = { work: 'PostgreSQL to Arrow files', contender: arrow };
    const toParquet = { work: 'PostgreSQL to Parquet', contender: parquet };
    return {
      contenders: [arrow, cxArrow, adbcArrow, floor, parquet, cxParquet, csv, psql, objects, driver],
      expected,
      targets: [
        { ...toArrow, against: cxArrow, maxRatio: 0.65 },
        { ...toArrow, against: adbcArrow, maxRatio: 1 },
        { ...toArrow, against: floor, maxRatio: 1.25 },
        { ...toArrow, against: driver, minSpeedup: 5 },
        { ...toArrow, maxMegabytes: MAX_MEGABYTES },
        { ...toArrow, ...ROWS_READ_TARGET },
        { ...toParquet, against: cxParquet, maxRatio: 0.8 },
        { ...toParquet, maxMegabytes: MAX_MEGABYTES },
        { work: 'PostgreSQL to CSV', contender: csv, against: psql, maxRatio: 1 },
        { work: 'db.rows on PostgreSQL', contender: objects, against: driver, maxRatio: 0.4 },
      ],
    };
  },
} satisfies Scenario;
