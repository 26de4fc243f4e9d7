import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import timers from 'node:timers/promises';
import { createDatabase, verify, type DatabaseOptions, type QueryBasketError, type Task } from '@querybasket/core';
import { expect, onTestFinished, vi } from 'vitest';
import { fault, memoryDialect } from './dialect.js';
import { MemoryServer, type Line, type ServerOptions } from './server.js';

export const IDS = Array.from({ length: 60 }, (_, at) => at + 1);
export const ITEMS = 'SELECT * FROM items';
/** Six pages of `items`. Page 2 holds the ids 21 to 30, and has sent one batch by 25. */
export const PAGES = { splitSize: 10, concurrency: 3 };
/** Changes every page, so rows from two moments match no version of the table. */
export const RESTOCK = 'UPDATE items SET stock = stock + 1';

const SETUP = `
  CREATE TABLE items (id INT PRIMARY KEY, shelf INT, stock INT, label TEXT);
  INSERT INTO items VALUES ${IDS.map((id) => `(${id}, ${id % 7 === 0 ? null : id % 4}, 0, 'item ${id}')`).join()};
  CREATE TABLE sales AS SELECT id % 9 AS till, shelf FROM items;`;

export const cut = (line: Line) => line.cut();
export const failWith =
  (...args: Parameters<typeof fault>) =>
  () =>
    Promise.reject(fault(...args));
export const never = () => new Promise<never>(() => {});

/** A database for one test, whose retries do not wait. It must be left with no connection open or misused. */
export function openShop(serverOptions?: ServerOptions, options?: DatabaseOptions) {
  const server = new MemoryServer(SETUP, serverOptions);
  const db = createDatabase(memoryDialect, server, options);
  onTestFinished(async () => {
    await db.close();
    // A connection that was still being made is closed once it is there.
    await settle();
    expect({ open: server.lines.size, misuse: server.seen.misuse }).toEqual({ open: 0, misuse: [] });
    server.stop();
  });
  return { server, db, delays: skipDelays() };
}

/** Gives the delays that were asked for, in milliseconds. Vitest's fake timers do not reach a built package's imports. */
function skipDelays() {
  const delays: number[] = [];
  const spy = vi.spyOn(timers, 'setTimeout').mockImplementation((delay, value, options) => {
    delays.push(delay!);
    return timers.setImmediate(value, options);
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return delays;
}

/** Lets everything happen that waits for neither a timer nor a file. */
export async function settle() {
  for (let turn = 0; turn < 200; turn++) await timers.setImmediate();
}

export function createGate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, wait: () => opened };
}

export async function collect<Item>(items: AsyncIterable<Item>, into: Item[] = []) {
  for await (const item of items) into.push(item);
  return into;
}

export const pageRows: Task<unknown[], undefined> = (page) => collect(page.rows());

export function catchError(work: Promise<unknown>) {
  return work.then(
    () => expect.unreachable('It succeeded.'),
    (error: QueryBasketError) => error,
  );
}

export const sorted = (rows: unknown[]) => rows.map((row) => JSON.stringify(row)).sort();

/** The options of an extract to a new directory. */
export function toFiles(name = 'out/') {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-memory-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return { ...PAGES, to: join(directory, name), format: 'jsonl' } as const;
}

export const parseLines = (text: string) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line));

/** The rows of finished output, in the order of its parts. */
export async function readOutput(to: string) {
  if (!to.endsWith('/')) return parseLines(readFileSync(to, 'utf8'));
  await verify(to);
  const parts = readdirSync(to).filter((name) => name.startsWith('part-'));
  return parts.sort().flatMap((name) => parseLines(readFileSync(join(to, name), 'utf8')));
}
