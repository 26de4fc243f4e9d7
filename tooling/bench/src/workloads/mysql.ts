import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SqlServer } from '@querybasket/servers';
import { literal } from '../duckdb.js';

/** Gives a MySQL or MariaDB server the rows of `source`'s lineitem, by way of a file in `directory`. */
export async function copyLineitemToMysql(source: SqlServer, target: SqlServer, directory: string): Promise<void> {
  console.error('  copying lineitem');
  const file = join(directory, 'lineitem.tsv');
  await source.sql(`\\copy (TABLE lineitem ORDER BY l_orderkey, l_linenumber) TO ${literal(file)}`);
  await target.sql(`
    ${await readFile(new URL('../../workloads/lineitem.mysql.sql', import.meta.url), 'utf8')}
    SET sql_log_bin = 0;
    LOAD DATA LOCAL INFILE ${literal(file)} INTO TABLE lineitem;
    ANALYZE TABLE lineitem;`);
  await rm(file);
}
