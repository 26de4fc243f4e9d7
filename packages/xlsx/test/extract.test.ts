import { execFileSync } from 'node:child_process';
import { createWriteStream, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { verify } from '@querybasket/core';
import { missing, programOf } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import { xlsx } from '@querybasket/xlsx';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readSheet, readSheets } from './openpyxl.js';

const ROWS = 1200;
const QUERY = 'SELECT id, code FROM items ORDER BY id';
const EXPECTED = Array.from({ length: ROWS }, (_, index) => [index + 1, `00${index + 1}`]);

describe.skipIf((await missing('openpyxl')) || (await missing('sqlite3')))('an extract', () => {
  const folder = mkdtempSync(join(tmpdir(), 'xlsx-'));
  const path = (name: string) => join(folder, name);
  const db = sqlite(path('items.db'));
  const paged = { format: xlsx(), splitSize: 200, concurrency: 2 };

  beforeAll(async () => {
    const table = `CREATE TABLE items (id INTEGER PRIMARY KEY, code TEXT);
      INSERT INTO items SELECT value, '00' || value FROM generate_series(1, ${ROWS}); ANALYZE;`;
    execFileSync(await programOf('sqlite3'), [path('items.db'), table]);
  });
  afterAll(async () => {
    await db.close();
    rmSync(folder, { recursive: true });
  });

  test.each([
    ['pages', { threads: false }],
    ['pages on threads', { threads: true }],
    ['one page', { splitSize: 100_000 }],
  ])('writes one file from %s', async (name, options) => {
    const { pages } = await db.extract(QUERY, { ...paged, ...options, to: path(`${name}.xlsx`) });
    expect(pages > 1).toBe(name !== 'one page');
    expect(await readSheet(path(`${name}.xlsx`))).toMatchObject({ header: ['id', 'code'], rows: EXPECTED });
  });

  test('writes to a stream', async () => {
    const to = createWriteStream(path('stream.xlsx'));
    await db.extract(QUERY, { ...paged, to });
    await finished(to.end());
    expect((await readSheet(path('stream.xlsx'))).rows).toEqual(EXPECTED);
  });

  async function readParts(directory: string) {
    await verify(directory);
    const parts = readdirSync(directory).filter((name) => name.endsWith('.xlsx'));
    return readSheets(parts.sort().map((name) => join(directory, name)));
  }

  test('writes a directory of workbooks', async () => {
    await db.extract(QUERY, { ...paged, to: path('parts/'), threads: true });
    const sheets = await readParts(path('parts'));
    expect(sheets.length).toBeGreaterThan(1);
    expect(sheets.flatMap(({ rows }) => rows)).toEqual(EXPECTED);
  });

  test('resumes one file', async () => {
    const options = { ...paged, to: path('resumed.xlsx'), concurrency: 1, threads: false };
    const controller = new AbortController();
    const onProgress = ({ pagesDone }: { pagesDone: number }) => void (pagesDone >= 2 && controller.abort());
    const stopped = db.extract(QUERY, { ...options, signal: controller.signal, onProgress });
    await expect(stopped).rejects.toMatchObject({ code: 'CANCELLED' });
    const { resumedPages } = await db.extract(QUERY, { ...options, resume: true, consistency: 'page' });
    expect(resumedPages).toBeGreaterThan(1);
    expect((await readSheet(options.to)).rows).toEqual(EXPECTED);
  });

  test.each([
    ['named.xlsx', 'xlsx() from @querybasket/xlsx'],
    ['old.XLS', 'end the name in .xlsx'],
    ['open.ods', 'end the name in .xlsx'],
  ])('does not write CSV as %s', async (name, remedy) => {
    await expect(db.extract(QUERY, { to: path(name) })).rejects.toMatchObject({
      code: 'INVALID_OPTION',
      remedy: expect.stringContaining(remedy),
    });
    expect(existsSync(path(name))).toBe(false);
  });

  describe('of more rows than a sheet holds', () => {
    const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT NULL AS a FROM n';
    // A lower limit, to keep the tests quick. Threads would rebuild the format without it.
    const limited = (maxRows: number) => ({ ...paged, format: { ...xlsx(), maxRows }, threads: false });

    test('fails without reading to the end of its one page', async () => {
      await expect(db.extract(ENDLESS, { format: xlsx(), to: path('endless.xlsx') })).rejects.toMatchObject({
        code: 'LIMIT_EXCEEDED',
        message: expect.stringContaining('more than 1,048,575 rows'),
      });
      expect(readdirSync(folder).filter((name) => name.includes('endless'))).toEqual([]);
    });

    test('fails without reading its last pages', async () => {
      let read = 0;
      const onProgress = ({ rows }: { rows: number }) => void (read = Math.max(read, rows));
      const options = { ...limited(300), splitSize: 50, concurrency: 1, onProgress };
      await expect(db.extract(QUERY, { ...options, to: path('long.xlsx') })).rejects.toThrow('more than 300 rows');
      expect(read).toBeLessThan(ROWS / 2);
      expect(existsSync(path('long.xlsx'))).toBe(false);
    });

    test('is not one that just fits', async () => {
      expect(await db.extract(QUERY, { ...limited(ROWS), to: path('full.xlsx') })).toMatchObject({ rows: ROWS });
    });

    test('gives a directory more parts', async () => {
      const query = `${ENDLESS} LIMIT 70000`;
      const encoded: number[] = [];
      const { format, ...options } = limited(69_999);
      const counting: typeof format = {
        ...format,
        async *encode(_columns, batches) {
          let rows = 0;
          for await (const { rowCount } of batches) rows += rowCount;
          encoded.push(rows);
          yield Uint8Array.of(0);
        },
      };
      await db.extract(query, { ...options, splitSize: undefined, format: counting, to: path('rolled/') });
      expect(encoded).toHaveLength(2);
      expect(encoded[0]! + encoded[1]!).toBe(70_000);
    });
  });
});
