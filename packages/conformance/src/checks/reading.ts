import { threadId } from 'node:worker_threads';
import type { Progress, ReadOptions } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import type { Cell } from '../cells.js';
import { FLIGHTS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { inAnyOrder, inOrder, judge } from '../judge.js';
import { KEYED_FLIGHTS, KEYLESS_FLIGHTS } from '../queries.js';
import { extractRows, quietly, readRows } from '../routes.js';
import summarisePage, { type PageSummary } from '../summarise-page.js';

export function describeReading(harness: Harness): void {
  const options: ReadOptions = { ...quietly, splitSize: 10_000, concurrency: 2 };
  const keyed = { ...options, ...harness.primaryKey(), ...harness.paging() };

  describe.each(harness.threadModes())('with threads: %s', (threads) => {
    it('read gives Arrow batches in order, and reports progress', async () => {
      const sql = `${KEYED_FLIGHTS} ORDER BY id DESC`;
      const rows: Cell[][] = [];
      let progress: Progress | undefined;
      const onProgress = (latest: Progress): void => void (progress = latest);
      for await (const batch of harness.database().read(sql, { ...keyed, threads, onProgress })) {
        expect(batch.schema.fields.map(({ name }) => name.toLowerCase())).toEqual(['mon', 'id', 'late']);
        const vectors = batch.schema.fields.map((_, at) => [...batch.getChildAt(at)!] as Cell[]);
        for (let row = 0; row < batch.numRows; row++) rows.push(vectors.map((vector) => vector[row]!));
      }
      judge(inOrder(await harness.reader.read(sql)), rows, 'read');
      expect(progress?.pages).toBeGreaterThan(1);
      expect(progress).toMatchObject({ rows: FLIGHTS, pagesDone: progress?.pages });
    });

    it('rows gives every row while other pages fill the same buffers', async () => {
      const rows = await readRows(harness.database(), KEYED_FLIGHTS, { ...keyed, threads, concurrency: 3 });
      judge(inAnyOrder(await harness.reader.read(KEYED_FLIGHTS)), rows, 'rows');
    });

    it('extract writes every row of a table that has no key', async () => {
      const consistency = harness.has('sharedSnapshots') ? 'snapshot' : 'auto';
      const db = harness.database();
      const { rows, summary } = await extractRows(db, KEYLESS_FLIGHTS, 'jsonl', { ...options, threads, consistency });
      judge(inAnyOrder(await harness.reader.read(KEYLESS_FLIGHTS)), rows, 'extract');
      expect(summary).toMatchObject({ rows: FLIGHTS, consistency: 'snapshot' });
      if (!harness.has('physicalPages')) return;
      expect(summary.strategy, summary.reason).toBe('physical');
      expect(summary.pages).toBeGreaterThan(1);
    });
  });

  describe('map', () => {
    async function expectResultsInOrder(task: typeof summarisePage | URL, here: boolean): Promise<void> {
      const args = { column: harness.name('late') };
      const results = await harness.database().map<PageSummary, typeof args>(KEYED_FLIGHTS, task, { ...keyed, args });
      const total = (field: 'rows' | 'sum'): number => results.reduce((sum, result) => sum + result[field], 0);
      const [truth] = await harness.reader.read('SELECT COUNT(*), SUM(late) FROM flights');
      expect([total('rows'), total('sum')]).toEqual(truth!.map(Number));
      expect(results.length).toBeGreaterThan(1);
      expect(results.map(({ index }) => index)).toEqual([...results.keys()]);
      expect(results.filter((result) => (result.threadId === threadId) !== here)).toEqual([]);
    }

    it('runs a function on this thread, and gives results in page order', () =>
      expectResultsInOrder(summarisePage, true));
    harness.itWith('threads', 'runs a module on other threads, and gives results in page order', () =>
      expectResultsInOrder(new URL('../summarise-page.js', import.meta.url), false),
    );
  });
}
