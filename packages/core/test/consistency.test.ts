import { describe, expect, it } from 'vitest';
import {
  catchError,
  collect,
  cut,
  ITEMS,
  openShop,
  PAGES,
  pageRows,
  readOutput,
  RESTOCK,
  toFiles,
} from './memory/shop.js';

const countMoments = (rows: { stock: number }[]) => new Set(rows.map(({ stock }) => stock)).size;

describe('while a writer never rests', () => {
  it.each([
    ['exported', 'auto', { pages: 6, reason: /one shared snapshot/, locks: 0 }],
    ['exported', 'snapshot', { pages: 6, reason: /one shared snapshot/, locks: 0 }],
    ['together', 'auto', { pages: 6, reason: /^One connection .* Pass consistency: 'snapshot'/, locks: 0 }],
    ['together', 'snapshot', { pages: 6, reason: /^3 connections .* held up/, locks: 1 }],
    ['alone', 'auto', { pages: 6, reason: /^One connection read everything/, locks: 0 }],
    ['alone', 'snapshot', { pages: 6, reason: /^One connection read everything/, locks: 0 }],
    ['none', 'auto', { pages: 1, reason: /^One statement read everything.* no snapshots/, locks: 0 }],
    ['none', 'snapshot', { pages: 1, reason: /^One statement read everything/, locks: 0 }],
  ] as const)('snapshots: %s and consistency: %s give one moment', async (snapshots, consistency, expected) => {
    const { db, server } = openShop({ snapshots });
    server.onBegin = () => server.commit(RESTOCK);
    for (const id of [5, 15, 25, 35]) server.beforeRow(id, () => server.commit(RESTOCK));
    const files = toFiles();
    expect(await db.extract(ITEMS, { ...files, consistency })).toMatchObject({
      consistency: 'snapshot',
      consistencyReason: expect.stringMatching(expected.reason),
      pages: expected.pages,
    });
    const rows = await readOutput(files.to);
    expect(rows).toEqual(server.truth(ITEMS, rows[0].stock));
    expect(server.seen.locks).toBe(expected.locks);
  });

  it.each(['exported', 'together', 'alone', 'none'] as const)(
    'snapshots: %s and consistency: page mix moments, and say so',
    async (snapshots) => {
      const { db, server } = openShop({ snapshots });
      server.beforeRow(5, () => server.commit(RESTOCK));
      const files = toFiles();
      const summary = await db.extract(ITEMS, { ...files, concurrency: 1, consistency: 'page' });
      expect(summary).toMatchObject({ consistency: 'page', pages: 6, rows: 60 });
      expect(countMoments(await readOutput(files.to))).toBe(2);
    },
  );
});

it('readers start together with no lock while nothing is written', async () => {
  const { db, server } = openShop({ snapshots: 'together' });
  const summary = await db.extract(ITEMS, { ...toFiles(), consistency: 'snapshot' });
  expect([summary.consistencyReason, server.seen.locks]).toEqual([expect.stringMatching(/^3 connections/), 0]);
});

it('the snapshot is pinned before planning', async () => {
  const { db, server } = openShop();
  const before = server.truth(ITEMS);
  server.onBegin = ({ number }) => number === 1 && server.commit('DELETE FROM items WHERE id > 20');
  const pages = await db.map(ITEMS, pageRows, PAGES);
  expect([pages.length, pages.flat()]).toEqual([6, before]);
});

it.each(['exported', 'together'] as const)('a page is read again in the same snapshot (%s)', async (snapshots) => {
  const { db, server } = openShop({ snapshots });
  server.beforeRow(25, (line) => (server.commit(RESTOCK), cut(line)));
  expect((await db.map(ITEMS, pageRows, PAGES)).flat()).toEqual(server.truth(ITEMS, 0));
});

it('one connection reads where others cannot join its snapshot, as behind a load balancer', async () => {
  const { db, server } = openShop();
  server.exported.get = () => undefined;
  server.beforeRow(5, () => server.commit(RESTOCK));
  const files = toFiles();
  expect((await db.extract(ITEMS, files)).consistencyReason).toMatch(/^One connection .* load balancer/);
  expect(await readOutput(files.to)).toEqual(server.truth(ITEMS, 0));
});

it('a basket of several pages needs page consistency where there are no snapshots', async () => {
  const { db, server } = openShop({ snapshots: 'none' });
  const basket = await db.split(ITEMS, PAGES);
  expect(await catchError(db.map(basket, pageRows))).toMatchObject({
    code: 'SNAPSHOT_UNAVAILABLE',
    remedy: expect.stringContaining("consistency: 'page'"),
  });
  expect((await db.map(basket, pageRows, { consistency: 'page' })).flat()).toEqual(server.truth(ITEMS));
});

describe('withSnapshot', () => {
  it.each(['exported', 'together', 'alone'] as const)('shows every call one moment (%s)', async (snapshots) => {
    const { db, server } = openShop({ snapshots });
    const files = toFiles();
    const results = await db.withSnapshot(async (frozen) => {
      server.commit(RESTOCK);
      await frozen.extract(ITEMS, files);
      return [await frozen.fetch(ITEMS), await collect(frozen.rows(ITEMS, PAGES)), await readOutput(files.to)];
    });
    expect(results).toEqual(Array(3).fill(server.truth(ITEMS, 0)));
    expect(await db.fetch(ITEMS)).toEqual(server.truth(ITEMS, 1));
  });

  it('refuses a call after its end', async () => {
    const { db } = openShop();
    const frozen = await db.withSnapshot(async (inner) => inner);
    expect(await catchError(frozen.fetch(ITEMS))).toMatchObject({ message: 'The snapshot has ended.' });
  });

  it('is refused where there are no snapshots', async () => {
    const { db } = openShop({ snapshots: 'none' });
    expect(await catchError(db.withSnapshot(async () => {}))).toMatchObject({ code: 'SNAPSHOT_UNAVAILABLE' });
  });
});
