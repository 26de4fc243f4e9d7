import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { programOf, type SqlServer } from '@querybasket/servers';
import { literal } from '../duckdb.js';

/** SQLite has no decimals, so both sides read doubles. */
const LINEITEM = `CREATE TABLE lineitem (
  l_orderkey INTEGER NOT NULL, l_partkey INTEGER, l_suppkey INTEGER, l_linenumber INTEGER NOT NULL,
  l_quantity REAL, l_extendedprice REAL, l_discount REAL, l_tax REAL, l_returnflag TEXT, l_linestatus TEXT,
  l_shipdate TEXT, l_commitdate TEXT, l_receiptdate TEXT, l_shipinstruct TEXT, l_shipmode TEXT, l_comment TEXT,
  PRIMARY KEY (l_orderkey, l_linenumber))`;

/** The path of a SQLite file with the rows of `source`'s lineitem. */
export async function copyLineitemToSqlite(source: SqlServer, directory: string, rows: number): Promise<string> {
  const path = join(directory, `lineitem-${rows}.db`);
  if (existsSync(path)) return path;
  console.error(`  loading ${rows} rows of lineitem into SQLite`);
  const [draft, csv] = [`${path}.draft`, `${path}.csv`];
  await rm(draft, { force: true });
  await source.sql(`\\copy (TABLE lineitem ORDER BY l_orderkey, l_linenumber) TO ${literal(csv)} csv`);
  const steps = ['PRAGMA journal_mode = OFF', LINEITEM, `.import --csv ${JSON.stringify(csv)} lineitem`, 'ANALYZE'];
  execFileSync(await programOf('sqlite3'), ['-bail', draft, ...steps]);
  await rm(csv);
  await rename(draft, path);
  return path;
}
