import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import wasm from 'parquet-wasm/node';
import { afterAll, expect, test } from 'vitest';
import { toRows, type Batch, type Column, type Format } from '@querybasket/core/sink-kit';
import { fromRecordBatch } from '@querybasket/core/arrow';
import { parquet } from '@querybasket/parquet';
import { readParquet } from '@querybasket/parquet/internal';
import { SCALAR_TYPES, batchOf, bytesOf, sampleTable, streamOf } from '../../core/test/values-samples.js';

const folder = await mkdtemp(join(tmpdir(), 'parquet-'));
const duckdb = await (await DuckDBInstance.create()).connect();
afterAll(() => rm(folder, { recursive: true }));

// DuckDB rounds an instant to microseconds.
const { columns, batch, raws } = sampleTable(
  5,
  200,
  SCALAR_TYPES.filter((type) => type !== 'timestamptz_ns'),
);
const wide: Column[] = [{ name: 'a', type: 'text' }];
const megabyte = batchOf(wide, [['x'.repeat(2 ** 20)]]);

const encode = (of: Column[], batches: Batch[], format = parquet()) => bytesOf(format.encode(of, streamOf(batches)));
const query = async (sql: string, path: string) => (await duckdb.runAndReadAll(sql, [path])).getRows();

let files = 0;
async function save(content: Uint8Array) {
  const path = join(folder, `${files++}.parquet`);
  await writeFile(path, content);
  return path;
}

/** What DuckDB's value objects hold inside. */
function rawOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(rawOf);
  const { items, bytes, value: unscaled, days, micros, nanos } = value as Record<string, unknown>;
  return bytes ? new Uint8Array(bytes as Uint8Array) : rawOf(items ?? unscaled ?? days ?? micros ?? nanos);
}

async function readAll(path: string) {
  const read = [];
  for await (const recordBatch of readParquet(path)) read.push(fromRecordBatch(recordBatch));
  return read;
}

test.each([
  [undefined, 'SNAPPY'],
  ['zstd', 'ZSTD'],
  ['gzip', 'GZIP'],
  ['brotli', 'BROTLI'],
  ['lz4', 'LZ4_RAW'],
  ['none', 'UNCOMPRESSED'],
] as const)('DuckDB reads every type with compression %s, from the recipe', async (compression, codec) => {
  const { recipe } = parquet({ compression });
  const { default: build } = (await import(recipe.module)) as { default: (options: unknown) => Format };
  const path = await save(await encode(columns, [batch], build(recipe.options)));
  expect(rawOf(await query('FROM read_parquet($1)', path))).toEqual(raws);
  const small = await save(await encode(wide, [batchOf(wide, [['x']])], build(recipe.options)));
  expect(await query('SELECT compression FROM parquet_metadata($1)', small)).toEqual([[codec]]);
});

test('joined parts keep every row in order, empty parts and all', async () => {
  const tables = Array.from({ length: 20 }, (_, index) => sampleTable(index, 1 + index, ['int64', 'text', 'bool']));
  const { columns: few } = tables[0]!;
  const parts = await Promise.all([[], ...tables.map((table) => [table.batch]), []].map((some) => encode(few, some)));
  const path = await save(await bytesOf(parquet().join(few, streamOf(parts))));
  expect(rawOf(await query('FROM read_parquet($1)', path))).toEqual(tables.flatMap((table) => table.raws));
  expect(await query('SELECT num_rows, num_row_groups FROM parquet_file_metadata($1)', path)).toEqual([[210n, 20n]]);
  expect((await readAll(path)).flatMap((read) => toRows(few, read.batch))).toEqual(
    tables.flatMap((table) => toRows(few, table.batch)),
  );
});

test('a cut or foreign part is refused', async () => {
  const part = await encode(columns, [batch]);
  for (const bad of [part.subarray(0, -1), new Uint8Array(), await encode(wide, [megabyte])]) {
    await expect(bytesOf(parquet().join(columns, streamOf([part, bad])))).rejects.toMatchObject({
      code: 'OUTPUT_DAMAGED',
    });
  }
});

test('an empty result keeps its schema', async () => {
  const path = await save(await encode(columns, []));
  const describe = 'DESCRIBE FROM read_parquet($1)';
  expect(await query(describe, path)).toEqual(await query(describe, await save(await encode(columns, [batch]))));
  expect(await query('FROM read_parquet($1)', path)).toEqual([]);
  expect(await readAll(path)).toMatchObject([{ columns, batch: { rowCount: 0 } }]);
});

test('readParquet gives back every type', async () => {
  const table = sampleTable(6, 100);
  const [read] = await readAll(await save(await encode(table.columns, [table.batch])));
  expect(read!.columns).toEqual(table.columns);
  expect(toRows(table.columns, read!.batch)).toEqual(toRows(table.columns, table.batch));
});

test('an endless stream is written a row group at a time', async () => {
  let taken = 0;
  function* endless() {
    for (; ; taken++) yield megabyte;
  }
  const chunks = parquet().encode(wide, streamOf(endless()))[Symbol.asyncIterator]();
  for (let chunk = 0; chunk < 3; chunk++) expect((await chunks.next()).done).toBe(false);
  expect(taken).toBeLessThanOrEqual(32);
});

test('hundreds of parts leave no WebAssembly memory behind', async () => {
  const before = wasm.wasmMemory().buffer.byteLength;
  for (let part = 0; part < 300; part++) await encode(wide, [megabyte]);
  expect(wasm.wasmMemory().buffer.byteLength - before).toBeLessThan(16 * 2 ** 20);
});

test('reads 3,000,000 flights that another tool wrote', async () => {
  const path = fileURLToPath(new URL('../node_modules/vega-datasets/data/flights-3m.parquet', import.meta.url));
  let [count, delay] = [0n, 0n];
  for await (const flights of readParquet(path)) {
    count += BigInt(flights.numRows);
    for (const minutes of flights.getChild('delay')!.toArray() as BigInt64Array) delay += minutes;
  }
  expect([[count, delay]]).toEqual(await query('SELECT count(*), sum(delay) FROM read_parquet($1)', path));
  expect(count).toBe(3_000_000n);
});

test('bad input gets an error with a code', async () => {
  expect(() => parquet({ compression: 'rar' as 'none' })).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  const dates: Column[] = [{ name: 'a', type: 'date' }];
  await expect(encode(dates, [batchOf(dates, [['infinity']])])).rejects.toMatchObject({
    code: 'VALUE_UNREPRESENTABLE',
  });
  const notUtf8 = batchOf(wide, [['x']]);
  notUtf8.vectors[0]!.values[0] = 0xff;
  await expect(encode(wide, [notUtf8])).rejects.toMatchObject({ code: 'OUTPUT_FAILED' });
  const zeroed = (await encode(columns, [batch])).fill(0, 4, 400);
  for (const path of [
    join(folder, 'missing'),
    await save(Buffer.from('a,b\n1,2\n3,4\n')),
    await save(Buffer.alloc(0)),
    await save(zeroed),
  ]) {
    await expect(readAll(path)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  }
});
