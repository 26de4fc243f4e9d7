import type { Basket } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import { ITEMS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { inAnyOrder, inOrder, judge } from '../judge.js';
import { fixedQueries } from '../queries.js';
import { extractRows, fetchPages, quietly, readRows } from '../routes.js';

export function describeForms(harness: Harness): void {
  const options = { ...quietly, ...harness.paging(), splitSize: 7 };

  describe('a query with', () => {
    for (const { name, sql, params, plain = sql, ordered, columns, pages } of fixedQueries(harness.vocabulary)) {
      it(name, async () => {
        const db = harness.database();
        const query = params ? { sql, params } : sql;
        const truth = (ordered ? inOrder : inAnyOrder)(await harness.reader.read(plain));
        const needsKey = pages === 'several' && !harness.has('offsetPages');
        const key = needsKey ? [(await db.split(query, { strategy: 'stream' })).schema[0]!.name] : undefined;
        const keyed = { ...options, key };
        const basket = await db.split(query, keyed);
        judge(truth, (await fetchPages(db, basket, 'pages')).flat(), 'the pages');
        judge(truth, (await fetchPages(db, basket, 'queries')).flat(), 'the inlined queries');
        judge(truth, await readRows(db, query, keyed), 'rows');
        const extracted = await extractRows(db, query, 'csv', keyed);
        judge(truth, extracted.rows, 'extract');

        const names = basket.schema.map((column) => column.name);
        expect(extracted.columns).toEqual(names);
        expect(new Set(names.filter(Boolean)).size, 'distinct names').toBe(names.length);
        if (columns) expect(names.map((column) => column.toLowerCase())).toEqual(columns);
        if (pages === 'several') expect(basket.pages.length, basket.reason).toBeGreaterThan(1);
        if (pages === 'one') expect([basket.queries, extracted.summary.pages]).toEqual([[sql], 1]);
        if (params) {
          const bare = [];
          for (const inlined of basket.queries) bare.push(...(await harness.reader.read(inlined)));
          judge(truth, bare, 'the inlined queries on a bare connection');
        }
      });
    }
  });

  describe('a plan', () => {
    it('streams a GROUP BY, and says why', async () => {
      const basket = await harness
        .database()
        .split('SELECT late, COUNT(*) AS seen FROM numbers GROUP BY late', options);
      expect(basket.strategy).toBe('stream');
      expect(basket.reason).toMatch(/group/i);
    });

    it('survives JSON, and runs on another database object', async () => {
      const sql = 'SELECT id, label FROM items WHERE id > :low ORDER BY id DESC';
      const basket = await harness.database().split({ sql, params: { low: 2n } }, options);
      const copy = JSON.parse(JSON.stringify(basket)) as Basket;
      expect(copy).toEqual(basket);
      expect(copy.pages).toHaveLength(4);
      const db = harness.database();
      const truth = inOrder(await harness.reader.read(sql.replace(':low', '2')));
      judge(truth, (await fetchPages(db, copy, 'pages')).flat(), 'its pages');
      judge(truth, await readRows(db, copy, harness.paging()), 'rows');
      judge(truth, (await extractRows(db, copy, 'jsonl', harness.paging())).rows, 'extract');
    });

    async function expectOnePageUnlessTold(sql: string): Promise<void> {
      const db = harness.database();
      const key = harness.name('id');
      const warnings: string[] = [];
      const basket = await db.split(sql, { ...options, key, onWarning: (message) => warnings.push(message) });
      expect(basket).toMatchObject({ strategy: 'stream', queries: [sql] });
      expect(warnings, sql).not.toEqual([]);
      const { summary } = await extractRows(db, sql, 'csv', { ...options, key });
      expect(summary).toMatchObject({ pages: 1, rows: ITEMS });
      expect((await db.split(sql, { ...options, key, assumeRepeatable: true })).pages).toHaveLength(5);
    }

    harness.vocabulary.unrepeatable.forEach((expression, at) => {
      const direct = `SELECT id, ${expression} AS varying_value FROM items`;
      it(`keeps ${expression} to one page, unless told otherwise`, () => expectOnePageUnlessTold(direct));
      harness.itWith('catalog', `keeps ${expression} to one page behind a view too`, async () => {
        await harness.reader.execute(`CREATE VIEW varying${at} AS ${direct}`);
        await expectOnePageUnlessTold(`SELECT * FROM varying${at}`);
      });
    });
  });
}
