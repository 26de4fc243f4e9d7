import { QueryBasketError, type Database, type Format } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import { ITEMS, NUMBERS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { KEYED_FLIGHTS } from '../queries.js';
import { collect, inDirectory, quietly, readParts } from '../routes.js';

const PATIENCE = { timeout: 30_000, interval: 25 };
/** A thousand million rows. */
const ENDLESS = 'SELECT a.n AS x, b.n AS y, c.n AS z FROM numbers a, numbers b, numbers c';
/** Hours of work before its only row. */
const SILENT =
  'SELECT COUNT(*) AS found FROM numbers a, numbers b, numbers c, numbers d WHERE a.n + b.n + c.n + d.n < 0';
/** More bytes than sockets and read-ahead hold, so the server is still sending when its first batch is read. */
const WIDE = `SELECT a.n AS x, b.n AS y, '${'w'.repeat(250)}' AS pad FROM numbers a, numbers b WHERE a.n < 300`;
const WIDE_ROWS = 300 * NUMBERS;

const LOSSES = ['CONNECTION_LOST', 'SNAPSHOT_LOST'];

const stream = { ...quietly, strategy: 'stream' } as const;

export function describeStopping(harness: Harness): void {
  const paged = { ...quietly, ...harness.primaryKey(), ...harness.paging(), splitSize: 2_000, concurrency: 2 };

  /** Nothing runs on while the database object is open, it still works, and closing it ends every connection. */
  async function expectNothingLeft(db: Database): Promise<void> {
    const { engine } = harness;
    if (harness.has('activity')) await expect.poll(() => engine.isBusy!(), PATIENCE).toBe(false);
    expect(await db.fetch('SELECT id FROM items')).toHaveLength(ITEMS);
    await db.close();
    if (harness.has('sessions')) await expect.poll(() => engine.sessions!.list(), PATIENCE).toEqual([]);
  }

  if (!harness.has('activity')) harness.itWith('activity', 'stopping leaves nothing running on the engine');

  describe.each(harness.threadModes())('stopping, with threads: %s', (threads) => {
    it('leaving a loop early ends a query that has far to go', async () => {
      const db = harness.database();
      let busy = false;
      for await (const row of db.rows(ENDLESS, { ...stream, threads })) {
        expect(Object.keys(row)).toHaveLength(3);
        busy = harness.has('activity') && (await harness.engine.isBusy!());
        break;
      }
      expect(busy, 'the control: a running query is seen').toBe(harness.has('activity'));
      await expectNothingLeft(db);
    });

    it('leaving a loop early ends the pages being read ahead', async () => {
      const db = harness.database();
      const batches = db.read(KEYED_FLIGHTS, { ...paged, threads });
      expect((await batches.next()).done).toBe(false);
      await batches.return();
      await expectNothingLeft(db);
    });

    it('an abort ends a read', async () => {
      const db = harness.database();
      const controller = new AbortController();
      const batches = db.read(ENDLESS, { ...stream, threads, signal: controller.signal });
      await batches.next();
      controller.abort();
      await expect(collect(batches)).rejects.toMatchObject({ code: 'CANCELLED' });
      await expectNothingLeft(db);
    });

    it('an abort ends an extract', async () => {
      const db = harness.database();
      const controller = new AbortController();
      await inDirectory(async (to) => {
        const extract = db.extract(ENDLESS, {
          ...stream,
          threads,
          to,
          signal: controller.signal,
          onProgress: ({ rows }) => void (rows > 0 && controller.abort()),
        });
        await expect(extract).rejects.toMatchObject({ code: 'CANCELLED' });
        expect(await readParts(to)).toEqual([]);
      });
      await expectNothingLeft(db);
    });

    harness.itWith('interrupts', 'an abort ends a query that has given no row yet', async () => {
      const db = harness.database();
      const controller = new AbortController();
      const outcome = collect(db.rows(SILENT, { ...stream, threads, signal: controller.signal })).catch(
        (error: unknown) => error,
      );
      await expect
        .poll(async () => (await harness.engine.sessions!.slowStatements()).join(), PATIENCE)
        .toContain('numbers d');
      controller.abort();
      expect(await outcome).toMatchObject({ code: 'CANCELLED' });
      await expectNothingLeft(db);
    });
  });

  describe('a connection that is killed in the middle of a page', () => {
    async function killReaders(): Promise<void> {
      const sessions = harness.engine.sessions!;
      for (const id of await sessions.list()) await sessions.kill(id);
    }

    /** With its snapshot's holder killed too, a run may refuse. It may never give a short result. */
    async function expectAllOrError(rows: Promise<number>, attempts: () => number): Promise<void> {
      const outcome = await rows.catch((error: unknown) => error);
      if (outcome instanceof QueryBasketError) expect(LOSSES).toContain(outcome.code);
      else expect({ outcome, attempts: attempts() }).toEqual({ outcome: WIDE_ROWS, attempts: 2 });
    }

    for (const threads of [false, true]) {
      harness.itWith('sessions', `is an error for a read that has yielded, with threads: ${threads}`, async () => {
        const db = harness.database();
        const batches = db.read(WIDE, { ...stream, threads });
        await batches.next();
        await killReaders();
        await expect(collect(batches)).rejects.toMatchObject({ code: 'CONNECTION_LOST' });
        await expectNothingLeft(db);
      });
    }

    harness.itWith('sessions', 'is a retry or an error for map', async () => {
      const db = harness.database();
      let attempts = 0;
      const counts = db.map(
        WIDE,
        async (page) => {
          attempts = page.attempt;
          let rows = 0;
          for await (const batch of page.batches()) {
            if (page.attempt === 1 && rows === 0) await killReaders();
            rows += batch.numRows;
          }
          return rows;
        },
        stream,
      );
      await expectAllOrError(counts.then(sum), () => attempts);
      await expectNothingLeft(db);
    });

    harness.itWith('sessions', 'is a retry or an error for extract', async () => {
      const db = harness.database();
      let kills = 0;
      const format: Format = {
        name: 'counts',
        extension: '.txt',
        recipe: { module: import.meta.url },
        async *encode(_, batches) {
          for await (const { rowCount } of batches) {
            if (kills++ === 0) await killReaders();
            yield Buffer.from(`${rowCount}\n`);
          }
        },
        join: (_, parts) => parts,
      };
      await inDirectory(async (to) => {
        const outcome = await db
          .extract(WIDE, { ...stream, to, format, threads: false })
          .catch((error: unknown) => error);
        const written = sum((await readParts(to)).join('').split('\n').map(Number));
        if (outcome instanceof QueryBasketError) {
          expect(LOSSES).toContain(outcome.code);
          expect(written).toBe(0);
        } else {
          expect({ outcome, written }).toMatchObject({ outcome: { rows: WIDE_ROWS }, written: WIDE_ROWS });
        }
      });
      expect(kills).toBeGreaterThan(0);
      await expectNothingLeft(db);
    });
  });
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
