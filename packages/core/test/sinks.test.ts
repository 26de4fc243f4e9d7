import { existsSync, readFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import type { Sink } from '@querybasket/core';
import { toRows } from '@querybasket/core/sink-kit';
import { describe, expect, it } from 'vitest';
import { fault } from './memory/dialect.js';
import {
  catchError,
  collect,
  createGate,
  cut,
  failWith,
  ITEMS,
  openShop,
  PAGES,
  parseLines,
  readOutput,
  RESTOCK,
  settle,
  sorted,
  toFiles,
} from './memory/shop.js';

describe.each(['out/', 'out.jsonl'])('files at %s', (name) => {
  it('hold nothing of a failed attempt', async () => {
    const { db, server } = openShop();
    const files = toFiles(name);
    server.beforeRow(25, cut, 2);
    expect(await db.extract(ITEMS, files)).toMatchObject({ rows: 60, pages: 6 });
    expect(await readOutput(files.to)).toEqual(server.truth(ITEMS));
  });

  it('stay as they were until an overwrite is complete', async () => {
    const { db, server } = openShop();
    const files = { ...toFiles(name), overwrite: true };
    await db.extract(ITEMS, files);
    server.commit(RESTOCK);
    server.beforeRow(55, failWith('QUERY_FAILED'));
    await catchError(db.extract(ITEMS, files));
    expect(await readOutput(files.to)).toEqual(server.truth(ITEMS, 0));
    await db.extract(ITEMS, files);
    expect(await readOutput(files.to)).toEqual(server.truth(ITEMS, 1));
  });
});

describe('several queries', () => {
  const queries = { items: ITEMS, stock: 'SELECT sum(stock) AS total FROM items', sales: 'SELECT * FROM sales' };

  it.each(['exported', 'together', 'alone'] as const)('are read in one snapshot (%s)', async (snapshots) => {
    const { db, server } = openShop({ snapshots });
    const files = toFiles();
    server.beforeRow(1, () => server.commit(`${RESTOCK}; DELETE FROM sales`));
    const summary = await db.extract({ queries }, files);
    expect(summary).toMatchObject({ rows: 121, pages: 13, consistency: 'snapshot' });
    expect(summary.datasets.map(({ name, rows }) => `${name} ${rows}`)).toEqual(['items 60', 'stock 1', 'sales 60']);
    for (const [name, sql] of Object.entries(queries))
      expect(sorted(await readOutput(`${files.to}${name}/`))).toEqual(sorted(server.truth(sql, 0)));
  });

  it('need page consistency where there are no snapshots', async () => {
    const { db } = openShop({ snapshots: 'none' });
    expect(await catchError(db.extract({ queries }, toFiles()))).toMatchObject({ code: 'SNAPSHOT_UNAVAILABLE' });
    expect(await db.extract({ queries }, { ...toFiles(), consistency: 'page' })).toMatchObject({ rows: 121 });
  });

  it('are published together or not at all, and resume', async () => {
    const { db, server } = openShop();
    const files = { ...toFiles(), concurrency: 1 };
    const both = { queries: { low: `${ITEMS} WHERE id <= 30`, high: `${ITEMS} WHERE id > 30` } };
    server.beforeRow(55, failWith('QUERY_FAILED'));
    await catchError(db.extract(both, files));
    expect(['', 'low/', 'high/'].filter((path) => existsSync(`${files.to}${path}_manifest.json`))).toEqual([]);
    const { datasets } = await db.extract(both, { ...files, resume: true });
    expect(datasets[0]).toMatchObject({ resumedPages: 3 });
    const rows = [...(await readOutput(`${files.to}low/`)), ...(await readOutput(`${files.to}high/`))];
    expect(rows).toEqual(server.truth(ITEMS));
    expect(JSON.parse(readFileSync(`${files.to}_manifest.json`, 'utf8'))).toMatchObject({ complete: true, rows: 60 });
  });
});

describe('a task', () => {
  it('gets its arguments, and may read its page twice or not at all', async () => {
    const { db } = openShop();
    const results = await db.map(
      ITEMS,
      async (page, { args }) =>
        page.index === 0 ? [(await collect(page.rows())).length, (await collect(page.batches())).length] : args,
      { splitSize: 30, args: 'skipped' },
    );
    expect(results).toEqual([[30, 8], 'skipped']);
  });

  it('that throws is not run again, and its error is the cause', async () => {
    const { db, delays } = openShop();
    const cause = new Error('no such shelf');
    const failure = await catchError(db.map(ITEMS, ({ index }) => index === 4 && Promise.reject(cause), PAGES));
    expect([failure.code, failure.page, failure.cause, delays]).toEqual(['TASK_FAILED', 4, cause, []]);
  });

  it('that leaves its loop early frees its connection for the next page', async () => {
    const { db } = openShop({}, { maxConnections: 1 });
    const firstId = async (page) => (await page.rows()[Symbol.asyncIterator]().next()).value.id;
    expect(await db.map(ITEMS, firstId, PAGES)).toEqual([1, 11, 21, 31, 41, 51]);
  });
});

describe('rows in order', () => {
  it('wait for a slow first page, and no reader runs more than a page ahead', async () => {
    const { db, server } = openShop();
    const gate = createGate();
    server.beforeRow(1, gate.wait);
    const rows = [];
    const reading = collect(db.rows(ITEMS, PAGES), rows);
    await settle();
    expect([rows.length, server.seen.sent.length]).toEqual([0, 20]);
    gate.open();
    expect(await reading).toEqual(server.truth(ITEMS));
  });

  it('drop the failed attempt at a page whose turn had not come', async () => {
    const { db, server } = openShop();
    const gate = createGate();
    server.beforeRow(1, gate.wait);
    server.beforeRow(29, cut);
    server.beforeRow(30, gate.open);
    expect(await collect(db.rows(ITEMS, PAGES))).toEqual(server.truth(ITEMS));
  });

  it('fail rather than repeat what the caller already has', async () => {
    const { db, server } = openShop();
    server.beforeRow(5, (line) => settle().then(() => cut(line)));
    const rows = [];
    expect(await catchError(collect(db.rows(ITEMS, PAGES), rows))).toMatchObject({ code: 'CONNECTION_LOST', page: 0 });
    expect(rows).toEqual(server.truth(ITEMS).slice(0, 4));
  });

  it('stop, and close their connections, when the caller leaves its loop', async () => {
    const { db, server } = openShop();
    for await (const { id } of db.rows(ITEMS, PAGES)) if (id === 2) break;
    expect(server.lines.size).toBe(0);
    expect(server.seen.sent).not.toContain(60);
  });

  it('go to a slow stream, which is left open', async () => {
    const { db, server } = openShop();
    let text = '';
    const to = new Writable({ write: (chunk, _, done) => setImmediate(() => ((text += chunk), done())) });
    expect(await db.extract(ITEMS, { ...PAGES, to, format: 'jsonl' })).toMatchObject({ rows: 60, bytes: text.length });
    expect([parseLines(text), to.writable]).toEqual([server.truth(ITEMS), true]);
  });
});

describe("a user's sink", () => {
  /** Gives the pages' rows, and records the calls that it gets. */
  function createSink(overrides: Partial<Sink> = {}) {
    const calls: string[] = [];
    const plain: Sink = {
      open: async () => {},
      async write({ columns, batches }) {
        return { result: (await collect(batches())).flatMap((batch) => toRows(columns, batch)) };
      },
      finish: async (results) => results.flat(),
      abort: async () => {},
    };
    const sink = { ...plain, ...overrides };
    for (const name of Object.keys(plain)) {
      const method = sink[name];
      sink[name] = (...args) => (calls.push(name), method(...args));
    }
    return { sink, calls, write: plain.write };
  }

  it('is opened with the plan, given each page, and finished once the snapshot is let go', async () => {
    const { db, server } = openShop();
    let plan;
    const { sink, calls } = createSink({
      open: async (given) => void (plan = given),
      finish: async (results) => [server.lines.size, results.flat()],
    });
    expect(await db.writeTo(ITEMS, sink, PAGES)).toEqual([0, server.truth(ITEMS)]);
    expect(calls).toEqual(['open', ...Array(6).fill('write'), 'finish']);
    expect(plan).toMatchObject({ consistency: { mode: 'snapshot' }, datasets: [{ name: '', keptPages: [] }] });
  });

  it.each(['open', 'write'])('is aborted, and not finished, when %s fails', async (step) => {
    const error = new Error('full');
    const { sink, calls } = createSink({ [step]: () => Promise.reject(error), abort: failWith('OUTPUT_FAILED') });
    expect(await catchError(openShop().db.writeTo(ITEMS, sink, PAGES))).toBe(error);
    expect(calls.filter((name) => name !== 'write')).toEqual(['open', 'abort']);
  });

  it('is aborted only after every write has ended', async () => {
    let [writing, atAbort] = [0, -1];
    const { sink } = createSink({
      readsOnce: true,
      async write(page) {
        writing++;
        try {
          await collect(page.batches());
          if (page.index === 2) throw new Error('full');
          await settle();
          return {};
        } finally {
          writing--;
        }
      },
      abort: async () => void (atAbort = writing),
    });
    await catchError(openShop().db.writeTo(ITEMS, sink, PAGES));
    expect(atAbort).toBe(0);
  });

  describe.each([false, true])('with readsOnce: %s', (readsOnce) => {
    /** Page 5, the last, fails after its rows have been read. */
    function failToCommit(times: number) {
      const { write } = createSink();
      const failing: Sink['write'] = async (page) => {
        const outcome = await write(page);
        await settle();
        if (page.index === 5 && page.attempt <= times) throw fault('OUTPUT_FAILED', true);
        return outcome;
      };
      return createSink({ readsOnce, write: failing }).sink;
    }

    it('gets a page again after a transient failure to commit it', async () => {
      const { db, server } = openShop();
      expect(await db.writeTo(ITEMS, failToCommit(6), PAGES)).toEqual(server.truth(ITEMS));
    });

    it('gets it no more than 7 times', async () => {
      const { db, delays } = openShop();
      expect(await catchError(db.writeTo(ITEMS, failToCommit(7), PAGES))).toMatchObject({ page: 5 });
      expect(delays).toEqual([250, 500, 1000, 2000, 4000, 8000]);
    });
  });

  it('is given only the pages that it lacks', async () => {
    const { db, server } = openShop();
    let plan;
    await db.writeTo(ITEMS, createSink({ open: async (given) => void (plan = given) }).sink, PAGES);
    const earlier = { ...plan, ...plan.datasets[0], location: 'memory', keptPages: [0, 1, 3, 5], keptRows: 40 };
    const { sink } = createSink({ findEarlier: async () => [earlier] });
    expect(await db.writeTo(ITEMS, sink)).toEqual(server.truth(`${ITEMS} WHERE (id - 1) / 10 IN (2, 4)`));
  });

  it('can refuse more rows than it has room for', async () => {
    const assertRoom = (rows: number) => {
      if (rows > 25) throw fault('LIMIT_EXCEEDED');
    };
    const { db, server } = openShop();
    const failure = await catchError(db.writeTo(ITEMS, createSink({ assertRoom }).sink, { ...PAGES, concurrency: 1 }));
    expect([failure.code, server.seen.sent.length]).toEqual(['LIMIT_EXCEEDED', 30]);
  });
});
