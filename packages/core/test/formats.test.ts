import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { tableFromIPC } from '@uwdata/flechette';
import { RecordBatchFileWriter } from 'apache-arrow';
import { afterAll, describe, expect, test } from 'vitest';
import type { Column, ColumnType, Format } from '@querybasket/core';
import { toRecordBatch } from '@querybasket/core/arrow';
import { arrow } from '../dist/formats/arrow.js';
import { csv } from '../dist/formats/csv.js';
import { jsonl } from '../dist/formats/jsonl.js';
import { batchOf, bytesOf, jsonOf, sampleTable, streamOf } from './values-samples.js';

const folder = await mkdtemp(join(tmpdir(), 'formats-'));
const duckdb = await (await DuckDBInstance.create()).connect();
afterAll(() => rm(folder, { recursive: true }));

const { columns, batch, rows, texts, raws } = sampleTable(4, 200);
const encode = (format: Format, of: Column[], ...batches: (typeof batch)[]) =>
  bytesOf(format.encode(of, streamOf(batches)));

async function oneColumn(format: Format, type: ColumnType, values: (string | null)[], name = 'a') {
  const column = [{ name, type }];
  return String(
    await encode(
      format,
      column,
      batchOf(
        column,
        values.map((value) => [value]),
      ),
    ),
  );
}

async function readWithDuckDb(content: Buffer, sql: string) {
  const path = join(folder, 'file');
  await writeFile(path, content);
  return (await duckdb.runAndReadAll(sql, [path])).getRows();
}

describe.each([csv(), csv({ spreadsheetSafe: true }), jsonl(), arrow()])('$name $recipe.options', (format) => {
  test('joined parts equal one encoding', async () => {
    const parts = await Promise.all([[], [batch], [], [batch, batch]].map((some) => encode(format, columns, ...some)));
    const joined = await bytesOf(format.join(columns, streamOf(parts)));
    expect(joined.equals(await encode(format, columns, batch, batch, batch))).toBe(true);
  });

  test('its recipe rebuilds it', async () => {
    const { default: build } = (await import(format.recipe.module)) as { default: (options: unknown) => Format };
    expect(
      (await encode(build(format.recipe.options), columns, batch)).equals(await encode(format, columns, batch)),
    ).toBe(true);
  });

  test('takes a batch only as its output is taken', async () => {
    let taken = 0;
    function* endless() {
      for (; ; taken++) yield batch;
    }
    const chunks = format.encode(columns, streamOf(endless()))[Symbol.asyncIterator]();
    for (let chunk = 0; chunk < 5; chunk++) expect((await chunks.next()).done).toBe(false);
    expect(taken).toBeLessThanOrEqual(5);
  });
});

describe('csv', () => {
  test('DuckDB reads the text of every type', async () => {
    const sql = `FROM read_csv($1, header = true, all_varchar = true, allow_quoted_nulls = false,
      delim = ',', quote = '"', escape = '"', comment = '', new_line = '\\r\\n')`;
    const base64 = (hex: string | null) => hex && Buffer.from(hex, 'hex').toString('base64');
    expect(await readWithDuckDb(await encode(csv(), columns, batch), sql)).toEqual(
      texts.map((row) => row.map((text, column) => (columns[column]!.type === 'bytes' ? base64(text) : text))),
    );
  });

  test('one column keeps NULL, the empty string and an end-of-data mark apart', async () => {
    expect(await oneColumn(csv(), 'text', [null, '', '\\.', null], 'a,"b"')).toBe(
      '"a,""b"""\r\n\r\n""\r\n"\\."\r\n\r\n',
    );
  });

  test('a byte order mark is kept, inside quotes', async () => {
    expect(await oneColumn(csv(), 'text', ['\ufeffx'], '\ufeffa')).toBe('"\ufeffa"\r\n"\ufeffx"\r\n');
  });

  test('an unrepresentable value keeps its text', async () => {
    expect(await oneColumn(csv(), 'int64', ['1', 'a,b', '', null])).toBe('a\r\n1\r\n"a,b"\r\n""\r\n\r\n');
  });

  test.each<[ColumnType, string, string]>([
    ...['=1+1', '+1', '-1', '@a', '\t=1', '\r=1', '  =1', '＝1'].map((text): [ColumnType, string, string] => [
      'text',
      text,
      `"'${text}"`,
    ]),
    ['text', 'a;=1', '"a;=1"'],
    ['text', 'a=1', 'a=1'],
    ['int64', '=1+1', `"'=1+1"`],
    ['int64', '-1', '-1'],
    ['int64', '-1.5', '-1.5'],
    ['float64', '-1e-7', '-1e-7'],
    ['decimal', '-1.50', '-1.50'],
    ['bytes', 'f80000', `"'+AAA"`],
    ['date', '-000043-03-15', `"'-000043-03-15"`],
  ])('spreadsheetSafe writes %s %j as %j', async (type, text, field) => {
    expect(await oneColumn(csv({ spreadsheetSafe: true }), type, [text], '=a')).toBe(`"'=a"\r\n${field}\r\n`);
  });
});

describe('jsonl', () => {
  test('has every digit of every type', async () => {
    const file = await encode(jsonl(), columns, batch);
    const lines = rows.map((row) =>
      columns.map(({ name }, at) => `"${name}":${row[at] ? jsonOf(name, row[at]) : 'null'}`),
    );
    expect(String(file).split('\n')).toEqual([...lines.map((fields) => `{${fields.join()}}`), '']);
    const sql = `FROM read_ndjson($1, columns = { "int64": 'BIGINT', "uint64": 'UBIGINT', "text": 'VARCHAR' })`;
    const picked = ['int64', 'uint64', 'text'].map((type) => columns.findIndex(({ name }) => name === type));
    expect(await readWithDuckDb(file, sql)).toEqual(raws.map((row) => picked.map((column) => row[column])));
  });

  test.each<[ColumnType, string, string]>([
    ['json', '{\r\n"n": 12345678901234567890.10, "s": "\\n"}', '{  "n": 12345678901234567890.10, "s": "\\n"}'],
    ['decimal', 'NaN', '"NaN"'],
    ['float32', '-Infinity', '"-Infinity"'],
    ['date', 'infinity', '"infinity"'],
    ['int64', '"\n', '"\\"\\n"'],
  ])('writes %s %j as %s', async (type, text, json) => {
    expect(await oneColumn(jsonl(), type, [text], '"')).toBe(`{"\\"":${json}}\n`);
  });
});

test('text formats escape any character at any place in short text, and around the longest that is drafted', async () => {
  const characters = [...Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)), 'é', '¢', 'Ü', '😀'];
  const values = characters.flatMap((character) =>
    [0, 1, 2, 3, 4, 7, 254, 255, 256].flatMap((before) =>
      [0, 1, 2, 3].map((after) => 'a'.repeat(before) + character + 'z'.repeat(after)),
    ),
  );
  const field = (text: string) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  expect(await oneColumn(csv(), 'text', values)).toBe(['a', ...values].map((text) => `${field(text)}\r\n`).join(''));
  expect(await oneColumn(jsonl(), 'text', values)).toBe(values.map((a) => `${JSON.stringify({ a })}\n`).join(''));
});

test.each([0, 1, 4, 5, 8, 9, 10])('text formats print each count of digits at scale %i', async (scale) => {
  const edges = [2n ** 31n, 2n ** 32n, 2n ** 64n, ...Array.from({ length: 20 }, (_, power) => 10n ** BigInt(power))];
  const values = edges
    .flatMap((edge) => [edge - 1n, edge, edge + 1n])
    .map((digits) => String(digits).padStart(scale + 1, '0'))
    .map((digits) => (scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits))
    .flatMap((text) => (Number(text) ? [text, `-${text}`] : [text]));
  expect(await oneColumn(csv(), `decimal(38,${scale})`, values)).toBe(['a', ...values, ''].join('\r\n'));
});

test('text formats take a line that is wider than a whole draft, with names of every length', async () => {
  const wide = Array.from({ length: 1500 }, (_, at): Column => ({
    name: `é${'n'.repeat(at % 20)}${at}`,
    type: 'text',
  }));
  const cells = [0, 1, 2].map((row) => wide.map((_, at) => ['x'.repeat(256), null, '"', ''][(row + at) % 4] ?? null));
  const objects = cells.map((row) => Object.fromEntries(wide.map(({ name }, at) => [name, row[at]])));
  const file = await encode(jsonl(), wide, batchOf(wide, cells));
  expect(String(file)).toBe(objects.map((object) => `${JSON.stringify(object)}\n`).join(''));
});

test('text formats take a cell of megabytes that all needs escaping', async () => {
  const text = '"\u0001é'.repeat(600_000);
  expect((await oneColumn(csv(), 'text', [text, 'z'])) === `a\r\n"${text.replaceAll('"', '""')}"\r\nz\r\n`).toBe(true);
  expect((await oneColumn(jsonl(), 'text', [text, 'z'])) === `${JSON.stringify({ a: text })}\n{"a":"z"}\n`).toBe(true);
});

describe('arrow', () => {
  test('another implementation reads every type', async () => {
    const file = await encode(arrow(), columns, batch, batch);
    expect([file.toString('latin1', 0, 6), file.toString('latin1', file.length - 6)]).toEqual(['ARROW1', 'ARROW1']);
    const table = tableFromIPC(new Uint8Array(file), {
      useBigInt: true,
      useDecimalInt: true,
      useBigIntTimestamp: true,
    });
    columns.forEach(({ name }, column) => {
      // That reader gives dates in milliseconds.
      const expected = (raw: unknown): unknown => {
        if (Array.isArray(raw)) return raw.map(expected);
        return name.includes('date') && raw !== null ? (raw as number) * 86_400_000 : raw;
      };
      const read = [...table.getChild(name)].map((cell: unknown) =>
        cell && name.startsWith('list') ? [...(cell as [])] : cell,
      );
      expect(read, name).toEqual([...raws, ...raws].map((row) => expected(row[column])));
    });
  });

  test('a part that apache-arrow wrote is joined too', async () => {
    const part = RecordBatchFileWriter.writeAll([toRecordBatch(columns, batch)]).toUint8Array(true);
    const read = (file: Buffer) =>
      tableFromIPC(new Uint8Array(file), { useBigInt: true, useDecimalInt: true, useBigIntTimestamp: true }).toArray();
    expect(read(await bytesOf(arrow().join(columns, streamOf([part]))))).toEqual(
      read(await encode(arrow(), columns, batch)),
    );
  });

  test('an empty result keeps its schema', async () => {
    const table = tableFromIPC(new Uint8Array(await encode(arrow(), columns)));
    expect([table.numRows, table.names]).toEqual([0, columns.map(({ name }) => name)]);
  });

  test('a part with other columns is refused', async () => {
    const parts = streamOf([await encode(arrow(), columns, batch)]);
    await expect(bytesOf(arrow().join(columns.slice(1), parts))).rejects.toMatchObject({ code: 'OUTPUT_DAMAGED' });
  });

  test('apache-arrow is not loaded to write a part', () => {
    const hook = `export const resolve = (name, context, next) => { if (name === 'apache-arrow') throw 'loaded'; return next(name); }`;
    const script = `import { register } from 'node:module';
      register('data:text/javascript,' + encodeURIComponent(process.argv[1]));
      for (const url of process.argv.slice(2)) console.log(await import(url).then(() => 'light', String));`;
    const urls = ['index', 'formats/arrow', 'arrow'].map((name) => new URL(`../dist/${name}.js`, import.meta.url).href);
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', script, hook, ...urls]);
    expect(String(output)).toBe('light\nlight\nloaded\n');
  });
});
