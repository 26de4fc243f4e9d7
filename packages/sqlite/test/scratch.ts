import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toRows } from '@querybasket/core/dialect-kit';
import { programOf } from '@querybasket/servers';
import Driver from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import dialect from '../dist/dialect.js';

export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-sqlite-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** A database of its own for one test, with an executor on it and the driver's connection that made it. */
export async function scratch(setup, options = {}) {
  const filename = join(scratchDirectory(), 'test.db');
  const direct = new Driver(filename, { timeout: 0 }).defaultSafeIntegers();
  onTestFinished(() => void direct.close());
  direct.exec(`PRAGMA synchronous = OFF; ${setup}`);
  const open = async ({ timeout, ...more } = {}) => {
    const executor = await dialect.open({ filename, timeout }, { session: {}, ...more });
    onTestFinished(() => executor.close());
    return executor;
  };
  return { filename, direct, open, executor: await open(options) };
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function read(executor, sql, batchRows = 1000) {
  const columns = await executor.describe(sql);
  const batches = await collect(executor.stream(sql, columns, batchRows));
  return { columns, batches, rows: batches.flatMap((batch) => toRows(columns, batch)) };
}

export async function firstColumn(executor, sql) {
  return (await read(executor, sql)).rows.map((row) => Object.values(row)[0]);
}

/** The lines that the sqlite3 client prints. */
export async function client(filename, sql) {
  return execFileSync(await programOf('sqlite3'), ['-bail', filename], { input: sql, encoding: 'utf8', stdio: 'pipe' })
    .trim()
    .split('\n');
}

/** A FROM item of the numbers `i` from 1. */
export function series(count) {
  return `(WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < ${count}) SELECT i FROM s)`;
}
