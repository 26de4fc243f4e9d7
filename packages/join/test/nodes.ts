import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase } from '@querybasket/core';
import { getScope } from '@querybasket/core/engine';
import { mariadb } from '@querybasket/mariadb';
import { mysql } from '@querybasket/mysql';
import { postgres } from '@querybasket/postgres';
import { startMariadb, startMysql, startPostgres } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import Driver from 'better-sqlite3';

/** A node, with `sql` to reach it without querybasket. */
export function sqliteNode() {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-join-'));
  const file = join(directory, 'node.db');
  const driver = new Driver(file);
  driver.pragma('synchronous = OFF');
  const db = sqlite(file);
  return {
    db,
    driver,
    sql: (text) => Promise.resolve(void driver.exec(text)),
    tables: () =>
      Promise.resolve(
        driver
          .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1")
          .pluck()
          .all(),
      ),
    async stop() {
      await db.close();
      driver.close();
      rmSync(directory, { recursive: true });
    },
  };
}

const SERVERS = {
  postgres: [startPostgres, postgres, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"],
  mariadb: [startMariadb, mariadb, 'SHOW TABLES'],
  mysql: [startMysql, mysql, 'SHOW TABLES'],
};

export async function serverNode(engine) {
  const [start, open, list] = SERVERS[engine];
  const server = await start();
  const db = open(server.url);
  return {
    db,
    server,
    sql: (text) => server.sql(text),
    tables: async () => (await server.sql(list)).split('\n').filter(Boolean),
    async stop() {
      await db.close();
      await server.stop();
    },
  };
}

export function databasesOf(nodes) {
  return Object.fromEntries(Object.entries(nodes).map(([name, { db }]) => [name, db]));
}

export async function scratchTables(nodes) {
  const tables = await Promise.all(Object.values(nodes).map((node) => node.tables()));
  return tables.flat().filter((name) => name.startsWith('qb_'));
}

export function insert(table, rows) {
  const literal = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value));
  return rows.length === 0
    ? ''
    : `INSERT INTO ${table} VALUES ${rows.map((row) => `(${row.map(literal).join()})`).join()};`;
}

/** A join's rows as arrays, with its movements and warnings. */
export async function run(cluster, query, options = {}) {
  const seen = { rows: [], movements: [], warnings: [] };
  const onMovement = (movement) => seen.movements.push(movement);
  const onWarning = (warning) => seen.warnings.push(warning);
  for await (const row of cluster.rows(query, { onMovement, onWarning, ...options }))
    seen.rows.push(Object.values(row));
  return seen;
}

/** The same database, whose every connection is first shown to `change`. */
export function intercepted(db, change) {
  const { connections } = getScope(db);
  const wait = { signal: new AbortController().signal, patient: true };
  const open = async (_, options) => {
    const { executor } = await connections.openLocal(wait, options);
    return { ...executor, ...change(executor) };
  };
  // A function cannot be sent to a thread, so no connection escapes.
  return createDatabase({ ...connections.dialect, open }, () => {});
}

/** Calls `after` with the SQL and the number of rows, each time a query has been read to its end. */
export function watched(db, after) {
  return intercepted(db, (executor) => ({
    async *stream(sql, ...rest) {
      let rows = 0;
      for await (const batch of executor.stream(sql, ...rest)) {
        rows += batch.rowCount;
        yield batch;
      }
      await after(sql, rows);
    },
  }));
}
