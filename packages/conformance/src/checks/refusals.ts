import { readdir } from 'node:fs/promises';
import { QueryBasketError, type ErrorCode, type SplitOptions } from '@querybasket/core';
import { describe, expect, it } from 'vitest';
import { ITEMS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { inDirectory, readRows } from '../routes.js';

const ALL = 'SELECT * FROM items';

const REFUSALS: [name: string, sql: string, code: ErrorCode, options?: SplitOptions][] = [
  ['two queries', `${ALL}; ${ALL}`, 'INVALID_QUERY'],
  ['a query and then a DELETE', `${ALL}; DELETE FROM items`, 'INVALID_QUERY'],
  ['a DELETE', 'DELETE FROM items', 'INVALID_QUERY'],
  ['a DELETE behind a comment', '/* SELECT */ DELETE FROM items RETURNING id', 'INVALID_QUERY'],
  ['a DELETE after a CTE', 'WITH w AS (SELECT id FROM items) DELETE FROM items', 'INVALID_QUERY'],
  ['a CTE that changes data', 'WITH gone AS (DELETE FROM items RETURNING id) SELECT id FROM gone', 'INVALID_QUERY'],
  ['SELECT INTO', 'SELECT id INTO copied FROM items', 'INVALID_QUERY'],
  ['nothing but a comment', '-- nothing\n;', 'INVALID_QUERY'],
  ['a table that does not exist', 'SELECT id FROM nowhere', 'QUERY_FAILED'],
  ['an unknown key', ALL, 'UNKNOWN_COLUMN', { key: 'nothing', splitSize: 7 }],
  ['a split size of 0', ALL, 'INVALID_OPTION', { splitSize: 0 }],
];

export function describeRefusals(harness: Harness): void {
  describe('bad input', () => {
    for (const [name, sql, code, options] of REFUSALS) {
      it(`refuses ${name}, with a remedy, and changes nothing`, async () => {
        const db = harness.database();
        const refused = async (work: Promise<unknown>): Promise<void> => {
          await expect(work).rejects.toBeInstanceOf(QueryBasketError);
          await expect(work).rejects.toHaveProperty('code', code);
          await expect(work).rejects.toHaveProperty('remedy', expect.stringMatching(/\w/));
        };
        await refused(db.split(sql, options));
        await refused(readRows(db, sql, options));
        if (!options) await refused(db.fetch(sql));
        await inDirectory(async (to) => {
          await refused(db.extract(sql, { ...options, to }));
          expect(await readdir(to)).toEqual([]);
        });
        expect(await harness.count('items')).toBe(ITEMS);
        expect(await db.fetch(ALL)).toHaveLength(ITEMS);
      });
    }
  });
}
