import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { missing, programOf, startPostgres } from '@querybasket/servers';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { expect, it, onTestFinished } from 'vitest';
import { readSheet } from '../../../packages/xlsx/test/openpyxl.js';
import { run } from './project.js';

const ROWS = 5000;
const TABLE = `
  CREATE TABLE t (id integer PRIMARY KEY, name text);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${ROWS})
  INSERT INTO t SELECT i, 'é' || i FROM n;
  ANALYZE;`;

const [noPostgres, noSqlite] = [await missing('postgres'), await missing('sqlite3')];
const noOpenpyxl = await missing('openpyxl');

/** The tests that a `querybasket` installed in `project` must pass, however it got there. */
export function itIsAWorkingCommand(project: string, bin = 'node_modules/.bin') {
  const querybasket = (...args: string[]) => run(project, join(project, bin, 'querybasket'), ...args);

  async function expectParquetFrom(url: string, to: string) {
    const options = ['--format', 'parquet', '--split-size', '1000', '--concurrency', '2', '--key', 'id'];
    await querybasket('extract', url, 'SELECT * FROM t', '--to', to, ...options);
    const parts = readdirSync(join(project, to)).filter((name) => name.endsWith('.parquet'));
    const rows = [];
    for (const part of parts) {
      rows.push(
        ...(await parquetReadObjects({ file: await asyncBufferFromFile(join(project, to, part)), compressors })),
      );
    }
    expect(parts.length).toBeGreaterThan(1);
    expect(rows.map(({ id, name }) => `${id} ${name}`).sort()).toEqual(
      Array.from({ length: ROWS }, (_, i) => `${i + 1} é${i + 1}`).sort(),
    );
  }

  it.skipIf(noPostgres)('writes Parquet from PostgreSQL', async () => {
    const server = await startPostgres();
    onTestFinished(server.stop);
    await server.sql(TABLE);
    await expectParquetFrom(server.url, 'from-postgres/');
  });

  it.skipIf(noSqlite)('writes Parquet from SQLite', async () => {
    await run(project, await programOf('sqlite3'), 'test.db', TABLE);
    await expectParquetFrom('sqlite:test.db', 'from-sqlite/');
  });

  it.skipIf(noOpenpyxl)('writes a workbook', async () => {
    writeFileSync(join(project, 'empty.db'), '');
    await querybasket('extract', 'sqlite:empty.db', "SELECT '00420' AS code", '--to', 'codes.xlsx');
    expect((await readSheet(join(project, 'codes.xlsx'))).rows).toEqual([['00420']]);
  });

  it('runs the demo', async () => {
    expect(await querybasket('demo')).toMatch(/123,?523/);
  });
}
