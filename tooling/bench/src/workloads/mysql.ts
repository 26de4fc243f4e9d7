import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SqlServer } from '@querybasket/servers';
import { literal } from '../duckdb.js';
import type { Setup, Totals } from '../scenario.js';
import { loadLineitem } from './lineitem.js';

const loaded = new WeakSet<SqlServer>();

interface Served {
  server: SqlServer;
  /** With the only scheme that the peers know. */
  peerUrl: string;
  expected: Totals;
}

/** A server that has lineitem, which is copied once for all the scenarios of an invocation. */
export async function serveLineitem(engine: 'mysql' | 'mariadb', { rows, servers }: Setup): Promise<Served> {
  const [source, server] = [await servers.postgres(), await servers.mysql(engine)];
  const expected = await loadLineitem(source, rows);
  if (!loaded.has(server)) await copyLineitemToMysql(source, server, await servers.files());
  loaded.add(server);
  return { server, peerUrl: server.url.replace(/^mariadb/, 'mysql'), expected };
}

/** Gives a MySQL or MariaDB server the rows of `source`'s lineitem, by way of a file in `directory`. */
async function copyLineitemToMysql(source: SqlServer, target: SqlServer, directory: string): Promise<void> {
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
