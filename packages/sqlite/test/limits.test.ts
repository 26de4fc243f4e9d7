// Core's limits in docs/limits.md, met through a real database. Those of the SQL's text are in core's own tests.
import { sqlite } from '@querybasket/sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { collect, scratch, series } from './scratch.js';

async function numbers(rows: number) {
  const { filename } = await scratch(
    `CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t SELECT i FROM ${series(rows)}`,
  );
  const db = sqlite(filename);
  onTestFinished(() => db.close());
  return db;
}

const pastLimit = (words: string) => ({
  code: 'LIMIT_EXCEEDED',
  message: expect.stringContaining(words),
  remedy: expect.any(String),
});

it('splits into 100,000 pages, and no more', async () => {
  const db = await numbers(100_001);
  expect((await db.split('SELECT id FROM t WHERE id > 1', { splitSize: 1 })).pages).toHaveLength(100_000);
  for (const strategy of ['key', 'offset'] as const) {
    await expect(db.split('SELECT id FROM t', { splitSize: 1, strategy })).rejects.toMatchObject(
      pastLimit('100000 pages'),
    );
  }
});

it('refuses pages whose SQL together is too long', async () => {
  const query = `SELECT id, '${'x'.repeat(2 ** 20)}' AS pad FROM t`;
  await expect((await numbers(130)).split(query, { splitSize: 1 })).rejects.toMatchObject(
    pastLimit('characters of SQL'),
  );
});

it('counts inlined parameters in the length of SQL', async () => {
  const query = { sql: 'SELECT id, :a, :a FROM t', params: { a: 'x'.repeat(2 ** 21) } };
  await expect((await numbers(2)).split(query, { splitSize: 1 })).rejects.toMatchObject(pastLimit('longer'));
});

it('refuses a value of over 200 MiB, and stays usable', async () => {
  const db = await numbers(1);
  await expect(db.fetch(`SELECT zeroblob(${200 * 2 ** 20 + 1}) AS b`)).rejects.toMatchObject(pastLimit('209715200'));
  expect(await db.fetch('SELECT id FROM t')).toHaveLength(1);
});

it('takes a concurrency of 256, and no more', async () => {
  const db = await numbers(3);
  const read = async (concurrency: number) => collect(db.rows('SELECT id FROM t', { concurrency }));
  expect(await read(256)).toHaveLength(3);
  await expect(read(257)).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('256 or less'),
  });
});
