import type { Consistency, Database } from '@querybasket/core';
import type { Executor } from '@querybasket/core/internal';
import { beforeAll, describe, expect, it } from 'vitest';
import { collect, quietly, run, type Context } from './harness.js';

const PURSES = 'SELECT * FROM purses';
const MOVE = 'UPDATE purses SET coins = coins + IF(id = 0, -1, 1) WHERE id IN (0, 999)';

export function describeSnapshots(context: Context): void {
  const together = async (lead: Executor, readers: Executor[], mayLock: boolean, meanwhile?: () => Promise<unknown>) =>
    lead.snapshots.startTogether!({
      mayLock,
      queries: [PURSES],
      keep: () => Promise.resolve(),
      async start() {
        const positions = [];
        for (const reader of readers) {
          positions.push(await reader.snapshots.begin());
          await meanwhile?.();
        }
        return positions;
      },
    }).then((outcome) => ('proof' in outcome ? outcome.proof : undefined));
  /** InnoDB's own background work, such as saving statistics, also counts as writing. */
  const position = async (executor: Executor) => {
    let found: string | undefined;
    await expect.poll(async () => (found = await executor.snapshots.begin()), { timeout: 60_000 }).toBeDefined();
    return found;
  };
  const totalOf = async (
    db: Database,
    consistency: Consistency,
    onWarning = quietly.onWarning as (text: string) => void,
  ) =>
    (await collect(db.rows(PURSES, { consistency, splitSize: 100, concurrency: 3, onWarning }))).reduce(
      (sum, { coins }) => sum + Number(coins),
      0,
    );

  describe('snapshots', () => {
    beforeAll(async () => {
      await context.sql(`
        CREATE TABLE purses (id int PRIMARY KEY, coins int) STATS_AUTO_RECALC = 0;
        INSERT INTO purses SELECT n, 100 FROM numbers WHERE n < 1000; ANALYZE TABLE purses`);
    });

    it('have one position only until something is written, even outside the binary log', async () => {
      const [first, second, writer] = [await context.open(), await context.open(), await context.connect()];
      await expect
        .poll(async () => (await position(first)) === (await position(second)), { timeout: 60_000 })
        .toBe(true);
      const before = await position(first);
      for (const sql of ['SET sql_log_bin = 0', 'START TRANSACTION', 'INSERT INTO purses VALUES (-1, 0)'])
        await writer.execute(sql);
      expect(await second.snapshots.begin()).toBeUndefined();
      await writer.execute('COMMIT');
      expect(await position(second)).not.toBe(before);
      await writer.execute('DELETE FROM purses WHERE id < 0');
    });

    it('start together without a lock only if nothing is committed between them', async () => {
      const [lead, ...readers] = [await context.open(), await context.open(), await context.open()];
      const writer = await context.connect();
      await expect.poll(() => together(lead, readers, false), { timeout: 60_000 }).toContain('nothing was written');
      expect(await together(lead, readers, false, () => writer.execute(MOVE))).toBeUndefined();
    });

    it.each([
      ['flusher', 'SELECT, RELOAD ON *.*', 'global read lock'],
      ['locker', 'SELECT, LOCK TABLES ON querybasket.*', 'tables of the query'],
    ])('hold up commits briefly for %s, who has %s', async (user, privileges, how) => {
      const url = await context.account(user, privileges);
      const [lead, ...readers] = [
        await context.open({}, url),
        await context.open({}, url),
        await context.open({}, url),
      ];
      const writer = await context.connect();
      expect(await together(lead, readers, false)).toBeUndefined();
      await writer.execute('SET lock_wait_timeout = 60');
      let moving: Promise<void> | undefined;
      const blocked = `SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE ID = ${writer.id} AND INFO IS NOT NULL`;
      const watcher = await context.connect();
      const meanwhile = async () => {
        moving ??= writer.execute(MOVE);
        await expect.poll(async () => String(await watcher.read(blocked)), { interval: 5 }).toBe('1');
      };
      expect(await together(lead, readers, true, meanwhile)).toContain(how);
      await moving;
      const [first, second] = await Promise.all(
        readers.map((reader) => run(reader, 'SELECT coins FROM purses WHERE id = 0')),
      );
      expect(first).toEqual(second);
      expect(Number(await context.sql('SELECT coins FROM purses WHERE id = 0'))).toBe(Number(first) - 1);
    });

    it('give up a table lock that an open write holds, and read one stream', async () => {
      const url = await context.account('waiter', 'SELECT, LOCK TABLES ON querybasket.*');
      const writer = await context.connect();
      for (const sql of ['START TRANSACTION', MOVE]) await writer.execute(sql);
      expect(await together(await context.open({}, url), [await context.open({}, url)], true)).toBeUndefined();
      expect(await totalOf(context.database({}, url), 'snapshot')).toBe(100_000);
    });

    it('serve an account that has only SELECT', async () => {
      const db = context.database({}, await context.account('plain', 'SELECT ON purses'));
      const warnings: string[] = [];
      expect(await totalOf(db, 'auto', (text) => void warnings.push(text))).toBe(100_000);
      expect(warnings.join()).toContain('Each page sees its own instant');
      expect(await db.map(PURSES, () => 0, { consistency: 'snapshot', splitSize: 100 })).toHaveLength(1);
      await expect(db.fetch('SELECT * FROM digits')).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
    });

    it.each(['TRUNCATE fragile', 'ALTER TABLE fragile MODIFY n bigint'])('keep out, or notice, %s', async (change) => {
      await context.sql('DROP TABLE IF EXISTS fragile; CREATE TABLE fragile AS SELECT d AS n FROM digits');
      await context.sql('CREATE OR REPLACE VIEW over_fragile AS SELECT * FROM fragile');
      const { snapshots } = await context.open();
      await snapshots.begin();
      await snapshots.guard!('SELECT * FROM over_fragile');
      await expect(context.sql(`SET lock_wait_timeout = 1; ${change}`)).rejects.toThrow('Lock wait timeout');
      await snapshots.begin();
      await context.sql(change);
      await expect(snapshots.guard!('SELECT * FROM over_fragile')).rejects.toMatchObject({ code: 'SNAPSHOT_LOST' });
    });

    it('refuse a table that has no transactions, which one stream still reads', async () => {
      await context.sql(
        'CREATE TABLE old (id int PRIMARY KEY) ENGINE = MyISAM; INSERT INTO old SELECT n FROM numbers WHERE n < 50',
      );
      const { snapshots } = await context.open();
      await snapshots.begin();
      await expect(snapshots.guard!('SELECT * FROM digits, old')).rejects.toMatchObject({
        code: 'SNAPSHOT_UNAVAILABLE',
      });
      const count = async (page: { rows(): AsyncIterable<unknown> }) => (await collect(page.rows())).length;
      expect(
        await context.database().map('SELECT * FROM old', count, { consistency: 'snapshot', splitSize: 10 }),
      ).toEqual([50]);
    });

    it.each(['snapshot', 'page'] as const)(
      'with %s consistency, a last page that grows stays bounded',
      async (consistency) => {
        await context.sql(
          'DROP TABLE IF EXISTS hit; CREATE TABLE hit (id int PRIMARY KEY); INSERT INTO hit VALUES (1), (2), (3), (4)',
        );
        const db = context.database();
        const basket = await db.split('SELECT id FROM hit', { splitSize: 2 });
        const pages = await db.map(
          basket,
          async (page) => {
            if (page.index === 0) await context.sql('INSERT INTO hit SELECT n FROM numbers WHERE n > 4');
            return (await collect(page.batches())).map((batch) => [...batch.getChildAt(0)!] as number[]);
          },
          { consistency, concurrency: 1 },
        );
        const ids = pages.flat(2);
        expect([ids.length, new Set(ids).size]).toEqual(consistency === 'snapshot' ? [4, 4] : [99_999, 99_999]);
        expect(Math.max(...pages.flat().map((batch) => batch.length))).toBeLessThanOrEqual(65_536);
      },
    );

    it('never replace a lost reader with one at another instant', async () => {
      const killer = await context.connect();
      const reading = context.database().map(
        PURSES,
        async (page) => {
          const others = `SELECT ID FROM information_schema.PROCESSLIST WHERE USER = 'admin' AND ID > ${killer.id}`;
          if (page.index === 0)
            for (const [id] of await killer.read(others)) await killer.execute(`KILL ${String(id)}`).catch(() => 0);
          return (await collect(page.rows())).length;
        },
        { consistency: 'snapshot', splitSize: 100, concurrency: 2 },
      );
      await expect(reading).rejects.toMatchObject({ code: 'SNAPSHOT_LOST' });
    });
  });
}
