import type { Database } from '@querybasket/core';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Case } from '../case.js';
import { lines, type Cell } from '../cells.js';
import type { Harness } from '../harness.js';
import { inAnyOrder, inOrder, judge } from '../judge.js';
import { extractRows, fetchPages, quietly, readRows } from '../routes.js';

export function describeCases(harness: Harness): void {
  const { cases = [] } = harness.subject;
  if (cases.length === 0) return;
  describe('inputs that break other tools', () => {
    for (const known of cases) {
      it(known.name, async () => {
        // Its own connection, as a case may change session settings.
        const reader = await harness.connect();
        for (const sql of known.setup) await reader.execute(sql);
        onTestFinished(() => void vi.unstubAllEnvs());
        for (const zone of known.timeZones ?? [undefined]) {
          if (zone) vi.stubEnv('TZ', zone);
          await tryCase(harness.database(), known);
        }
      });
    }
  });
}

async function tryCase(db: Database, known: Case): Promise<void> {
  const { query, key, splitSize, maxPages = Infinity, maxPageRows = Infinity } = known;
  const options = { key, splitSize };
  const basket = await db.split(query, { ...quietly, ...options });
  const columns = basket.schema.map(({ name }) => name);
  const check = (source: string, rows: Cell[][], text?: string): void => {
    if (known.rows) judge((known.ordered ? inOrder : inAnyOrder)(known.rows), rows, source);
    expect(rows.length, source).toBe(known.rows?.length ?? known.rowCount);
    for (const part of known.mustContain ?? []) expect(text ?? lines(rows).join('\n'), source).toContain(part);
    if (known.sortedBy === undefined) return;
    const sorted = rows.map((row) => Number(row[columns.indexOf(known.sortedBy!)]));
    expect(sorted, source).toEqual(sorted.toSorted((a, b) => a - b));
  };

  const pages = await fetchPages(db, basket, 'queries');
  check('split', pages.flat());
  expect(pages.length, basket.reason).toBeLessThanOrEqual(maxPages);
  expect(Math.max(...pages.map((page) => page.length)), basket.reason).toBeLessThanOrEqual(maxPageRows);
  if (known.columns) expect(columns).toEqual(known.columns);
  check('rows', await readRows(db, query, options));
  for (const format of ['csv', 'jsonl'] as const) {
    const extracted = await extractRows(db, query, format, options);
    check(format, extracted.rows, extracted.text);
    if (format === 'csv') expect(extracted.columns).toEqual(columns);
  }
}
