import { Readable } from 'node:stream';
import {
  BatchBuilder,
  toRows,
  setText,
  toParameter,
  type ColumnType,
  type Executor,
} from '@querybasket/core/dialect-kit';
import { missing } from '@querybasket/servers';
import { describe, expect, it } from 'vitest';
import { collect, read, useServer } from './harness.js';

const SETUP = `
CREATE TABLE log (id int PRIMARY KEY);
CREATE FUNCTION upto(n int) RETURNS refcursor LANGUAGE plpgsql AS
  'DECLARE c refcursor; BEGIN OPEN c FOR SELECT generate_series(1, n) AS g; RETURN c; END';
CREATE PROCEDURE listed(n int, INOUT c refcursor DEFAULT 'my cursor') LANGUAGE plpgsql AS
  'BEGIN INSERT INTO log VALUES (n); OPEN c FOR SELECT n AS g; END';
CREATE PROCEDURE twice(INOUT n int) LANGUAGE plpgsql AS 'BEGIN n := n * 2; END';`;

async function run({ statements }: Executor, sql: string, ...values: Parameters<typeof toParameter>[0][]) {
  const results = await collect(statements.run(sql, values.map(toParameter)));
  return results.flatMap(({ columns, batch }) => toRows(columns, batch));
}

function batchOf(type: ColumnType, ...texts: string[]) {
  const builder = new BatchBuilder([{ type }]);
  for (const text of texts) setText(builder.vectors[0]!, builder.addRow(), text);
  return builder.finish();
}

describe.skipIf(await missing('postgres'))('statements and writing', () => {
  const { open, sql } = useServer(SETUP);

  it('checks and runs statements with parameters', async () => {
    const executor = await open({ writable: true });
    expect(await executor.statements.check('DELETE FROM log WHERE id = $1', 1)).toEqual({
      columns: [],
      parameterTypes: ['int4'],
    });
    expect(await run(executor, 'INSERT INTO log VALUES ($1) RETURNING id', 1)).toEqual([{ id: 1 }]);
    await expect(run(executor, 'INSERT INTO log VALUES ($1) RETURNING id', 1)).rejects.toThrow(/duplicate/);
    expect((await executor.statements.check(`SELECT $1 & B'101'`, 1)).parameterTypes).toEqual(['"bit"']);
    expect(await run(executor, 'CALL twice($1)', 4)).toEqual([{ n: 8 }]);
    expect(await run(executor, `SELECT encode($1, 'hex') AS h, $2::text AS t`, Uint8Array.of(0, 255), null)).toEqual([
      { h: '00ff', t: null },
    ]);
    expect(await sql('SELECT id FROM log WHERE id = 1')).toBe('1');
  });

  it('follows the cursor that a function or procedure returns', async () => {
    const executor = await open({ writable: true });
    expect((await executor.statements.check('SELECT upto($1)', 1)).columns).toBeUndefined();
    expect(await run(executor, 'SELECT upto($1)', 2)).toEqual([{ g: 1 }, { g: 2 }]);
    for (const id of [7, 8]) expect(await run(executor, 'CALL listed($1)', id)).toEqual([{ g: id }]);
    await expect(run(executor, 'CALL listed($1)', 7)).rejects.toThrow(/duplicate/);
    expect(await sql('SELECT id FROM log WHERE id > 1')).toBe('7\n8');
  });

  it('writes literals that mean their values', async () => {
    const executor = await open({ session: { settings: { standard_conforming_strings: 'off', DateStyle: 'German' } } });
    const values = [`it's \\' $$`, -5, true, new Date('2031-02-03T04:05:06.789Z'), null];
    const literals = values.map((value) => executor.syntax.literal(toParameter(value)));
    expect((await read(executor, `SELECT ${literals.join()}, 1-${literals[1]}`)).texts).toEqual([
      [`it's \\' $$`, '-5', 'true', expect.stringMatching(/^2031-02-03T04:05:06.7890*Z$/), null, '6'],
    ]);
  });

  it.each([{}, { array_nulls: 'off' }])('loads what it read, unchanged, under %j', async (settings) => {
    const executor = await open({ writable: true, session: { settings } });
    const query = `SELECT E'a\\tb\\n\\\\N' AS "o""dd", '' AS e, NULL::int AS n, '\\x005c'::bytea AS b, 'NaN'::numeric(4,1) AS d,
      '0044-03-15 BC'::date AS bc, '12345-01-01 00:00:00.000001+00'::timestamptz AS far, 'infinity'::date AS i, '-0'::float8 AS z,
      ARRAY['a "b"', NULL, 'NULL', E'\\\\'] AS l, ARRAY['\\x00'::bytea] AS lb, '{{1},{2}}'::int[] AS grid, '{"a": 1.0}'::json AS j`;
    const { columns, batches } = await read(executor, query);
    const writing = executor.writing!;
    await writing.createTable(['qb_a'], columns, { scratch: true });
    await writing.load(['qb_a'], columns, Readable.from(batches));
    await writing.prepareForJoin(['qb_a'], ['e']);
    await writing.renameTable(['qb_a'], 'qb_b');
    expect(await sql('TABLE qb_b')).toBe(await sql(query));
    expect(await sql(`SELECT relpersistence FROM pg_class WHERE relname = 'qb_b'`)).toBe('u');
    expect(await writing.listTables('qb_')).toEqual(['qb_b']);
    await writing.dropTable(['qb_b']);
    await writing.dropTable(['qb_b']);
    expect(await writing.listTables('qb_')).toEqual([]);
  });

  it.each<[string, ColumnType, string, string]>([
    ['int2', 'int32', '1', '70000'],
    ['numeric(6,1)', 'decimal', '1.50', '1.55'],
    ['timestamp', 'timestamp_ns', '2031-01-01T00:00:00.000001', '2031-01-01T00:00:00.000000001'],
    ['varchar(2)', 'text', 'a ', 'ab '],
    ['float8', 'int64', '1', '9007199254740993'],
    ['float8', 'decimal', '0.10', '0.10000000000000000001'],
    ['text', 'text', 'a', 'a\0'],
  ])('loads all or nothing into %s', async (sqlType, type, fits, tooWide) => {
    await sql(`DROP TABLE IF EXISTS narrow; CREATE TABLE narrow (v ${sqlType})`);
    const { writing } = await open({ writable: true });
    const load = (...texts: string[]) =>
      writing!.load(['narrow'], [{ name: 'v', type }], Readable.from(texts.map((text) => batchOf(type, text))));
    await expect(load(fits, tooWide, fits)).rejects.toMatchObject({ name: 'QueryBasketError' });
    await load(fits);
    expect(await sql('SELECT count(*) FROM narrow')).toBe('1');
  });
});
