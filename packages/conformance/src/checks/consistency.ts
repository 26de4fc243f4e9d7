import { setImmediate } from 'node:timers/promises';
import type { Consistency, Database, ExtractSummary } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import type { Cell } from '../cells.js';
import { analyseStatements, NUMBERS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { extractRows, quietly, readRows } from '../routes.js';

const ACCOUNTS = 20 * NUMBERS;
const OPENING_BALANCE = 100;
const TOTAL = ACCOUNTS * OPENING_BALANCE;

interface Bank {
  table: string;
  sql: string;
  /** Commits a move of one coin from an account in the first half to its mirror in the second. */
  transfer(): Promise<void>;
  commits(): number;
}

let banks = 0;

async function openBank(harness: Harness): Promise<Bank> {
  const table = `bank${banks++}`;
  const { integer } = harness.vocabulary;
  await harness.execute([
    `CREATE TABLE ${table} (id ${integer} NOT NULL PRIMARY KEY, balance ${integer})`,
    `INSERT INTO ${table} SELECT a.n * ${NUMBERS} + b.n, ${OPENING_BALANCE} FROM numbers a, numbers b
     WHERE a.n < ${ACCOUNTS / NUMBERS} ORDER BY 1`,
    ...analyseStatements(harness.vocabulary, table),
  ]);
  const writer = await harness.connect();
  let commits = 0;
  return {
    table,
    sql: `SELECT id, balance FROM ${table}`,
    commits: () => commits,
    async transfer() {
      const from = commits % (ACCOUNTS / 2);
      await writer.execute(
        `UPDATE ${table} SET balance = balance + CASE WHEN id = ${from} THEN -1 ELSE 1 END
         WHERE id IN (${from}, ${ACCOUNTS - 1 - from})`,
      );
      commits++;
    },
  };
}

/** How many transfers each half of the accounts shows. They agree in any one snapshot. */
function audit(rows: readonly Cell[][]): { paid: number; received: number; total: number } {
  expect([rows.length, new Set(rows.map(([id]) => Number(id))).size], 'each account once').toEqual([
    ACCOUNTS,
    ACCOUNTS,
  ]);
  const result = { paid: 0, received: 0, total: 0 };
  for (const [id, balance] of rows) {
    result.total += Number(balance);
    if (Number(id) < ACCOUNTS / 2) result.paid += OPENING_BALANCE - Number(balance);
    else result.received += Number(balance) - OPENING_BALANCE;
  }
  return result;
}

export function describeConsistency(harness: Harness): void {
  const options = { ...quietly, splitSize: 500, concurrency: 3 };
  const keyed = { ...options, ...harness.primaryKey() };

  /** Reads one page at a time, and commits a transfer after each. */
  async function readBetweenTransfers(bank: Bank, consistency: Consistency): Promise<Cell[][]> {
    const pages = await harness.database().map(
      bank.sql,
      async (page) => {
        const rows: Cell[][] = [];
        for await (const row of page.rows()) rows.push(Object.values(row));
        await bank.transfer();
        return rows;
      },
      { ...keyed, splitSize: 2_000, concurrency: 1, consistency },
    );
    return pages.flat();
  }

  describe('while a writer moves money between distant rows', () => {
    const runs = [
      { consistency: 'snapshot', strategy: 'key', threads: false, needs: 'sharedSnapshots' },
      { consistency: 'snapshot', strategy: 'key', threads: true, needs: 'sharedSnapshots' },
      { consistency: 'snapshot', strategy: 'physical', threads: true, needs: 'physicalPages' },
      { consistency: 'auto', strategy: 'auto', threads: false, needs: 'indexes' },
    ] as const;
    for (const { needs, ...run } of runs) {
      harness.itWith(needs, `a parallel extract keeps the total: ${JSON.stringify(run)}`, async () => {
        const bank = await openBank(harness);
        let running = true;
        const writing = (async (): Promise<void> => {
          while (running) await bank.transfer().then(() => setImmediate());
        })();
        let commitsWithPagesToStart = 0;
        const { rows, summary } = await extractRows(harness.database(), bank.sql, 'jsonl', {
          ...(run.strategy === 'key' ? keyed : options),
          ...run,
          onProgress: ({ pagesDone, pages }) => {
            if (pagesDone + options.concurrency < pages) commitsWithPagesToStart = bank.commits();
          },
        }).finally(() => {
          running = false;
          return writing;
        });
        const { total, paid } = audit(rows);
        expect(total).toBe(TOTAL);
        expect(summary.consistency).toBe('snapshot');
        expect(summary.pages, summary.reason).toBeGreaterThan(10);
        if (run.strategy !== 'auto') expect(summary.strategy).toBe(run.strategy);
        expect(commitsWithPagesToStart, 'the control: commits came after the snapshot').toBeGreaterThan(paid);
      });
    }

    it.each(['auto', 'snapshot'] as const)("'%s' hides what is committed between pages", async (consistency) => {
      const bank = await openBank(harness);
      expect(audit(await readBetweenTransfers(bank, consistency))).toEqual({ paid: 0, received: 0, total: TOTAL });
      expect(bank.commits()).toBeGreaterThan(harness.has('sharedSnapshots') ? 1 : 0);
    });

    it("'page' gives each row once, but not one snapshot, which shows that these tests can fail", async () => {
      const { total } = audit(await readBetweenTransfers(await openBank(harness), 'page'));
      expect(total).toBeGreaterThan(TOTAL);
    });

    it.each(['snapshot', 'page'] as const)(
      "'%s' gives no row twice when rows are added past the last boundary",
      async (consistency) => {
        const bank = await openBank(harness);
        const writer = await harness.connect();
        const pages = await harness.database().map(
          bank.sql,
          async (page) => {
            const ids: number[] = [];
            for await (const row of page.rows()) ids.push(Number(Object.values(row)[0]));
            if (page.index === 0)
              await writer.execute(`INSERT INTO ${bank.table} SELECT ${ACCOUNTS} + n, 0 FROM numbers`);
            return ids;
          },
          { ...keyed, splitSize: 5_000, concurrency: 1, consistency },
        );
        const length = consistency === 'page' ? ACCOUNTS + NUMBERS : ACCOUNTS;
        expect(pages.flat().sort((a, b) => a - b)).toEqual(Array.from({ length }, (_, id) => id));
      },
    );

    it('an extract says which consistency held', async () => {
      const { sql } = await openBank(harness);
      const held = async (consistency: Consistency): Promise<ExtractSummary> =>
        (await extractRows(harness.database(), sql, 'jsonl', { ...keyed, splitSize: 5_000, consistency })).summary;
      expect(await held('page')).toMatchObject({ consistency: 'page', strategy: 'key', rows: ACCOUNTS });
      expect(await held('snapshot')).toMatchObject({ consistency: 'snapshot', rows: ACCOUNTS });
    });

    harness.itWith('snapshots', 'withSnapshot shows several queries one snapshot, and then lets go', async () => {
      const bank = await openBank(harness);
      const db = harness.database();
      const paidIn = async (database: Database, threads: boolean): Promise<number[]> => {
        const { paid, received } = audit(await readRows(database, bank.sql, { ...keyed, splitSize: 5_000, threads }));
        return [paid, received];
      };
      await bank.transfer();
      const seen = await db.withSnapshot(
        async (frozen) => {
          await bank.transfer();
          const first = await paidIn(frozen, false);
          await bank.transfer();
          const fetched = audit((await frozen.fetch(bank.sql)).map((row) => Object.values(row)));
          return [...first, fetched.paid, ...(await paidIn(frozen, true))];
        },
        { queries: [bank.sql], concurrency: 2 },
      );
      expect(seen).toEqual([1, 1, 1, 1, 1]);
      expect(await paidIn(db, false)).toEqual([3, 3]);
    });
  });
}
