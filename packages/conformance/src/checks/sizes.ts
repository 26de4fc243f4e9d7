import { describe, expect, it } from 'vitest';
import { FLIGHTS, ITEMS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { inAnyOrder, judge } from '../judge.js';
import { KEYED_FLIGHTS, KEYLESS_FLIGHTS } from '../queries.js';
import { fetchPages, quietly } from '../routes.js';

const SIZES = [
  { splitSize: undefined, pages: [100_000, 23_523] },
  { splitSize: 10_000, pages: [...Array<number>(12).fill(10_000), 3_523] },
];

export function describeSizes(harness: Harness): void {
  describe.each([
    { table: 'with a key', sql: KEYED_FLIGHTS, strategy: 'key' },
    { table: 'without a key', sql: KEYLESS_FLIGHTS, strategy: 'offset' },
  ])(`${FLIGHTS} rows $table`, ({ sql, strategy }) => {
    const options = { ...quietly, ...(strategy === 'key' && harness.primaryKey()) };

    if (strategy === 'offset' && !harness.has('offsetPages'))
      return harness.itWith('offsetPages', 'split into pages of exact sizes');

    it.each(SIZES)('split into $pages.length pages of exact sizes', async ({ splitSize, pages: sizes }) => {
      const db = harness.database();
      const basket = await db.split(sql, { ...options, splitSize });
      const pages = await fetchPages(db, basket, 'queries');
      expect(pages.map((page) => page.length)).toEqual(sizes);
      expect(basket.strategy).toBe(strategy);
      judge(inAnyOrder(await harness.reader.read(sql)), pages.flat(), 'the pages');
    });

    harness.itWith('client', "split into queries that run unchanged in the engine's client", async () => {
      const { engine } = harness;
      const db = harness.database();
      const unsplit = inAnyOrder((await engine.client!(sql)).map((line) => [line]));
      for (const { splitSize, pages: sizes } of SIZES) {
        const pages: string[][] = [];
        for (const query of (await db.split(sql, { ...options, splitSize })).queries) {
          pages.push(await engine.client!(query));
        }
        expect(pages.map((page) => page.length)).toEqual(sizes);
        judge(
          unsplit,
          pages.flat().map((line) => [line]),
          'the client',
        );
      }
    });
  });

  describe('a result that fits one page', () => {
    it.each([undefined, ITEMS])('gives back the original text at a split size of %s', async (splitSize) => {
      const sql = '  select * from items; -- all\n';
      expect((await harness.database().split(sql, { splitSize })).queries).toEqual([sql]);
    });

    it('is split once it has one row more', async () => {
      const db = harness.database();
      const key = harness.has('offsetPages') ? {} : harness.primaryKey();
      const basket = await db.split('SELECT * FROM items', { ...quietly, ...key, splitSize: ITEMS - 1 });
      expect((await fetchPages(db, basket, 'pages')).map((page) => page.length)).toEqual([ITEMS - 1, 1]);
    });
  });
}
