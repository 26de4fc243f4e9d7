import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getScope } from '@querybasket/core/engine';
import { lookup } from '@querybasket/lookup';
import { sqlite } from '@querybasket/sqlite';

export async function collect(rows) {
  const all = [];
  for await (const row of rows) all.push(row);
  return all;
}

/** The outputs, the summary, and each rejected input's position and error. */
export async function lookUp(db, sql, inputs, options = {}) {
  const rejects = [];
  const onError = ({ code, message }, _, position) => rejects.push({ position, code, message });
  const run = lookup(db, sql, inputs, { onError, ...options });
  const rows = await collect(run);
  return { ...run.summary, rows, rejects };
}

/** A SQLite file made by these statements. */
export async function startSqlite(...statements) {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-lookup-'));
  const url = `sqlite:${join(directory, 'test.db')}`;
  const db = sqlite(url);
  const sql = (text) =>
    getScope(db).operate({}, async (operation) => {
      const reader = await operation.scope.connections.openLocal(operation, { writable: true });
      for (const statement of text.split(';\n')) await reader.executor.writing.execute(statement);
      await reader.close();
    });
  for (const statement of statements) await sql(statement);
  const stop = () => db.close().then(() => rmSync(directory, { recursive: true }));
  return { url, db, sql, stop };
}
