import type { Splitter } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import { catchError, collect, ITEMS, openShop, PAGES, pageRows, sorted, toFiles } from './memory/shop.js';

describe('a basket', () => {
  it.each([
    ['the primary key', ITEMS, {}, 'key', [25, 25, 10]],
    ['a key that the result lacks', 'SELECT label FROM items', {}, 'key', [25, 25, 10]],
    ['a filter', 'SELECT * FROM items WHERE id % 2 = 0', {}, 'key', [25, 5]],
    ['a named key with ties and NULLs', ITEMS, { key: 'shelf' }, 'key', [21, 26, 13]],
    ['repeated rows and no key', 'SELECT * FROM sales', {}, 'offset', [25, 25, 10]],
    ['storage, when asked', 'SELECT * FROM sales', { strategy: 'physical' }, 'physical', [20, 20, 20]],
    ['a small result', 'SELECT * FROM items WHERE id <= 25', {}, 'stream', [25]],
    ['an empty result', 'SELECT * FROM items WHERE id < 0', {}, 'stream', [0]],
  ] as const)('over %s holds every row once', async (_, sql, options, strategy, sizes) => {
    const { db, server } = openShop();
    const basket = await db.split(sql, { splitSize: 25, ...options });
    const pages = basket.queries.map((query) => server.truth(query));
    expect([basket.strategy, pages.map((page) => page.length)]).toEqual([strategy, sizes]);
    expect(sorted(pages.flat())).toEqual(sorted(server.truth(sql)));
    expect(server.seen.sent).toEqual([]);
  });

  it.each(['id DESC', 'shelf, id', 'shelf DESC, id', 'label'])('keeps ORDER BY %s', async (order) => {
    const { db, server } = openShop();
    const sql = `${ITEMS} ORDER BY ${order}`;
    const { queries } = await db.split(sql, PAGES);
    expect(queries).toHaveLength(6);
    expect(queries.flatMap((query) => server.truth(query))).toEqual(server.truth(sql));
  });

  it('is read from its JSON, with its parameters, and finds rows beyond its first and last keys', async () => {
    const { db, server } = openShop();
    const basket = await db.split({ sql: `${ITEMS} WHERE label <> :label`, params: { label: "it's" } }, PAGES);
    server.commit("INSERT INTO items VALUES (-5, 1, 0, 'low'), (500, 1, 0, 'high'), (501, 1, 0, 'it''s')");
    const rows = await collect(db.rows(JSON.parse(JSON.stringify(basket))));
    expect(sorted(rows)).toEqual(sorted(server.truth(`${ITEMS} WHERE id <> 501`)));
  });

  it('is refused once the columns have changed', async () => {
    const { db, server } = openShop();
    const basket = await db.split(ITEMS, PAGES);
    server.commit('ALTER TABLE items ADD price INT');
    expect(await catchError(collect(db.rows(basket)))).toMatchObject({ code: 'SCHEMA_CHANGED' });
  });
});

describe('a run', () => {
  it.each([
    [ITEMS, {}, 'key', 6],
    ['SELECT * FROM sales', {}, 'physical', 6],
    ['SELECT * FROM sales', { strategy: 'offset' }, 'offset', 6],
    ['SELECT * FROM sales', { consistency: 'page' }, 'stream', 1],
    ['SELECT shelf, count(*) AS n FROM items GROUP BY shelf', { splitSize: 1 }, 'stream', 1],
    [`${ITEMS} WHERE random() IS NOT NULL`, {}, 'stream', 1],
    [`${ITEMS} WHERE random() IS NOT NULL`, { assumeRepeatable: true }, 'key', 6],
  ] as const)('of %s with %j has %s pages', async (sql, options, strategy, pages) => {
    const { db, server } = openShop();
    const summary = await db.extract(sql, { ...toFiles(), ...options });
    expect(summary).toMatchObject({ strategy, pages, rows: server.truth(sql).length });
  });

  it('splits only on a named key where the dialect has no catalog', async () => {
    const { db, server } = openShop({ catalog: false });
    expect(await db.map(ITEMS, pageRows, PAGES)).toEqual([server.truth(ITEMS)]);
    const pages = await db.map(ITEMS, pageRows, { ...PAGES, key: 'id' });
    expect([pages.length, pages.flat()]).toEqual([6, server.truth(ITEMS)]);
  });

  it('warns of a key that it cannot use, and takes another', async () => {
    const { db } = openShop();
    const warnings: string[] = [];
    const summary = await db.extract(ITEMS, { ...toFiles(), key: 'label', onWarning: (text) => warnings.push(text) });
    expect(summary).toMatchObject({ strategy: 'key', rows: 60 });
    expect(warnings).toEqual([expect.stringMatching(/^The key label is not used, because /)]);
  });

  it.each([
    [ITEMS, { key: 'price' }, 'UNKNOWN_COLUMN'],
    [ITEMS, { splitSize: 0 }, 'INVALID_OPTION'],
    [ITEMS, { strategy: 'offset', consistency: 'page' }, 'INVALID_OPTION'],
    ['SELECT * FROM nowhere', {}, 'QUERY_FAILED'],
    [`${ITEMS}; DELETE FROM items`, {}, 'INVALID_QUERY'],
  ] as const)('of %s with %j is refused with %s', async (sql, options, code) => {
    const { db, server } = openShop();
    expect(await catchError(db.map(sql, pageRows, options))).toMatchObject({ code });
    expect(server.seen.sent).toEqual([]);
  });
});

describe("a user's splitter", () => {
  const where =
    (...conditions: string[]): Splitter =>
    async ({ column }) => ({ conditions: conditions.map((rest) => `${column('shelf')} ${rest}`), reason: 'Shelves.' });

  it('gives a page for each condition', async () => {
    const { db, server } = openShop();
    const conditions = ['< 2', '>= 2', 'IS NULL'];
    expect(await db.map(ITEMS, pageRows, { strategy: where(...conditions) })).toEqual(
      conditions.map((rest) => server.truth(`${ITEMS} WHERE shelf ${rest}`)),
    );
  });

  it.each([
    ['miss', where('< 2', '>= 2'), 8],
    ['repeat', where('<= 2', '>= 2', 'IS NULL'), 13],
  ])('is refused where its pages would %s rows', async (_, strategy, rows) => {
    const { db } = openShop();
    const { message } = await catchError(db.map(ITEMS, pageRows, { strategy }));
    expect(message).toContain(`put ${rows} of the rows in no page, or in several`);
  });

  it('is checked again when its basket is read', async () => {
    const { db, server } = openShop();
    const basket = await db.split(ITEMS, { strategy: where('IN (0, 1)', 'IN (2, 3)', 'IS NULL') });
    server.commit('UPDATE items SET shelf = 9 WHERE id = 1');
    expect((await catchError(db.map(basket, pageRows))).message).toContain('put 1 of the rows');
  });
});
