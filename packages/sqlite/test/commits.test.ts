// Core's scheduler, met through a real database: a reader goes on while its last page is being committed.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { QueryBasketError, resolveDestination } from '@querybasket/core/engine';
import { sqlite } from '@querybasket/sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { scratch, series } from './scratch.js';

const ROWS = 1_000;

/** `beforeMove` is called as each part is about to get its final name. */
async function extract(concurrency: number, beforeMove: (seen: { moves: number; writes: () => number }) => unknown) {
  const { filename } = await scratch(
    `CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t SELECT i FROM ${series(ROWS)}`,
  );
  const db = sqlite(filename);
  onTestFinished(() => db.close());
  const directory = join(dirname(filename), 'out');
  const plain = await resolveDestination(directory);
  let [moves, writes] = [0, 0];
  const store = {
    ...plain.store,
    write(name, chunks) {
      if (/\d-.*-0\.tmp$/.test(name)) writes++;
      return plain.store.write(name, chunks);
    },
    async move(from, to) {
      if (/^_querybasket.*csv$/.test(to)) await beforeMove({ moves: ++moves, writes: () => writes });
      return plain.store.move(from, to);
    },
  };
  let progress;
  const basket = await db.split('SELECT id FROM t', { splitSize: 100 });
  const options = { format: 'csv', concurrency, onProgress: (latest) => (progress = latest) };
  await db.extract(basket, { ...options, to: { ...plain, store } });
  const parts = readdirSync(directory).filter((name) => name.endsWith('.csv'));
  const ids = parts.sort().flatMap((name) => readFileSync(join(directory, name), 'utf8').trim().split('\n').slice(1));
  return { ids: ids.map(Number), progress };
}

const failure = (transient: boolean) => new QueryBasketError('OUTPUT_FAILED', 'It failed.', { remedy: '', transient });
const everyRowOnce = {
  ids: Array.from({ length: ROWS }, (_, at) => at + 1),
  progress: { rows: ROWS, pagesDone: 10, pages: 10 },
};

it('reads one page past an unfinished one, and no further', async () => {
  const result = await extract(1, async ({ moves, writes }) => {
    if (moves > 1) return;
    await expect.poll(writes, { timeout: 30_000 }).toBe(2);
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(writes()).toBe(2);
  });
  expect(result).toMatchObject(everyRowOnce);
});

it.each([1, 3])('finishes pages whose commits fail for a transient reason, at concurrency %i', async (concurrency) => {
  const result = await extract(concurrency, ({ moves }) => {
    if ([2, 10, 11].includes(moves)) throw failure(true);
  });
  expect(result).toMatchObject(everyRowOnce);
});

it.each([2, 10])('fails where commit %i fails for good', async (failing) => {
  const run = extract(1, ({ moves }) => {
    if (moves === failing) throw failure(false);
  });
  await expect(run).rejects.toMatchObject({ code: 'OUTPUT_FAILED', page: expect.any(Number) });
});
