import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch, Column, ColumnType } from '@querybasket/core';
import { missing } from '@querybasket/servers';
import { xlsx } from '@querybasket/xlsx';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { batchOf, bytesOf, streamOf } from '../../core/test/values-samples.js';
import { readSheet, type Sheet } from './openpyxl.js';

const folder = await mkdtemp(join(tmpdir(), 'xlsx-'));
afterAll(() => rm(folder, { recursive: true }));

const format = xlsx();
const noReader = await missing('openpyxl');
const encode = (columns: Column[], batches: Batch[]) => bytesOf(format.encode(columns, streamOf(batches)));

async function encodeAndJoin(columns: Column[], batches: Batch[]) {
  const parts = [[], batches].map((part) => bytesOf(format.encodeForJoin!(columns, streamOf(part))));
  return bytesOf(format.join(columns, streamOf(await Promise.all(parts))));
}

let files = 0;
async function open(workbook: Promise<Uint8Array>) {
  const path = join(folder, `${files++}.xlsx`);
  await writeFile(path, await workbook);
  return readSheet(path);
}

/** A column's type, a value's text form, the cell that a reader must find, and that cell's number format. */
type Case = [type: ColumnType, text: string | null, cell: unknown, numberFormat: string];
const asText = (type: ColumnType, ...texts: string[]) => texts.map((text): Case => [type, text, text, '@']);

const CASES: Case[] = [
  ...asText('text', '=1+1', '+1', '-1', '@SUM(A1)', '00420', '1e5', 'TRUE', '#N/A', '2031-07-01', "'quoted", ''),
  ...asText('text', ' both ', ' ', '\ttab', 'a\r\nb', '\r', 'end\n', '<a b="c">&amp;]]>', 'é😀\u00a0', '\u0085\u2028'),
  ...asText('text', '\0\u0001\u000b\u001f\u007f', '\ufffd\ufffe\uffff', '\ufeffmark', 'x'.repeat(32_767)),
  ...asText('text', '_x0041_', '_x005F_', '_x000d__x0041_x0042_', '_x0041\u0001', '_x0041\r', '_x41_', 'a_xyz_'),
  ['text', null, null, 'General'],
  ...asText('json', '{"a": 1.0}', '1', 'true'),
  ...asText('list<int32>', '[1,null,3]'),
  ['bytes', '00ff10', 'AP8Q', '@'],
  ['bool', 'true', true, 'General'],
  ['bool', 'false', false, 'General'],
  ['int16', '0', 0, 'General'],
  ['int32', '-2147483648', -2147483648, 'General'],
  ['int64', '-999999999999999', -999999999999999, '0'],
  ...asText('int64', '1000000000000001', '9007199254740993', '-9223372036854775808', 'n/a'),
  ...asText('uint64', '18446744073709551615'),
  ['decimal(10,2)', '12.50', 12.5, '0.00'],
  ['decimal(38,18)', '1234.560000000000000000', 1234.56, `0.${'0'.repeat(18)}`],
  ['decimal(20,2)', '-9999999999999.99', -9999999999999.99, '0.00'],
  ...asText('decimal(20,2)', '99999999999999.99', 'NaN'),
  ['decimal', '0.000000123456789012345', 1.23456789012345e-7, `0.${'0'.repeat(21)}`],
  ...asText('decimal', '0.3333333333333333', `0.${'0'.repeat(400)}1`, 'Infinity'),
  ['float32', '0.1', 0.1, 'General'],
  ['float64', '0.30000000000000004', 0.30000000000000004, 'General'],
  ['float64', '0', 0, 'General'],
  ['float64', '-1e-300', -1e-300, 'General'],
  ...asText('float64', 'NaN', 'Infinity', '-Infinity', '-0', '5e-324', '1.7976931348623157e+308'),
  ['date', '1900-03-01', { time: '1900-03-01T00:00:00' }, 'yyyy-mm-dd'],
  ['date', '9999-12-31', { time: '9999-12-31T00:00:00' }, 'yyyy-mm-dd'],
  ...asText('date', '1900-02-28', '0001-01-01', '-000043-03-15', '+010000-01-01', '0000-00-00', '2031-02-31'),
  ['time', '00:00:00', { time: '00:00:00' }, 'hh:mm:ss'],
  ['time_ns', '23:59:59.999', { time: '23:59:59.999000' }, 'hh:mm:ss.000'],
  ...asText('time', '02:30:00.000001', '24:00:00'),
  ['timestamp', '2021-03-14T02:30:00', { time: '2021-03-14T02:30:00' }, 'yyyy-mm-dd hh:mm:ss'],
  ['timestamp', '9999-12-31T23:59:59.999', { time: '9999-12-31T23:59:59.999000' }, 'yyyy-mm-dd hh:mm:ss.000'],
  ['timestamp_ns', '2021-03-14T02:30:00.25', { time: '2021-03-14T02:30:00.250000' }, 'yyyy-mm-dd hh:mm:ss.000'],
  ...asText('timestamp', '2021-03-14T02:30:00.0001', '1900-02-28T23:59:59', 'infinity'),
  ...asText('timestamp_ns', '2021-03-14T02:30:00.000000001'),
  ...asText('timestamptz', '2021-03-14T02:30:00Z'),
];

describe.skipIf(noReader)('openpyxl', () => {
  const columns = CASES.map(([type], index) => ({ name: `c${index}`, type }));
  const batch = batchOf(columns, [CASES.map(([, text]) => text)]);
  let sheet: Sheet;
  beforeAll(async () => void (sheet = await open(encode(columns, [batch]))));

  test.each(CASES.map(([type, text], index) => [type, text?.slice(0, 40), index] as const))(
    'reads the %s %j',
    (_type, _text, index) => {
      expect([sheet.rows[0]![index], sheet.formats[0]![index]]).toEqual(CASES[index]!.slice(2));
    },
  );

  test('would read the same from joined parts, as the bytes are the same', async () => {
    expect(Buffer.compare(await encodeAndJoin(columns, [batch]), await encode(columns, [batch]))).toBe(0);
  });

  test('finds a bold, frozen header, fitting widths, a format for each cell, and rows of NULLs', async () => {
    const table: Column[] = [
      { name: '=_x0041_', type: 'decimal' },
      { name: 'at', type: 'timestamp' },
      { name: 'note', type: 'text' },
    ];
    const nulls = [null, null, null];
    const rows = [
      nulls,
      ['1.5', '2031-07-01T10:00:00', 'x'.repeat(500)],
      ['NaN', null, ''],
      ['2.250', null, null],
      nulls,
    ];
    expect(await open(encode(table, [batchOf(table, rows)]))).toMatchObject({
      header: ['=_x0041_', 'at', 'note'],
      rows: [
        nulls,
        [1.5, { time: '2031-07-01T10:00:00' }, 'x'.repeat(500)],
        ['NaN', null, ''],
        [2.25, null, null],
        nulls,
      ],
      formats: { 1: { 0: '0.0' }, 2: { 0: '@' }, 3: { 0: '0.000' } },
      boldRows: [1],
      frozenAt: 'A2',
      widths: [11, 22, 60],
    });
  });

  test('finds only the header of an empty result', async () => {
    expect(await open(encode([{ name: 'a', type: 'text' }], []))).toMatchObject({ header: ['a'], rows: [] });
  });
});

describe.each([encode, encodeAndJoin])('%o refuses', (write) => {
  const columns: Column[] = [
    { name: 'id', type: 'int32' },
    { name: 'note', type: 'text' },
  ];

  test('text that is too long for a cell, and names its column and row', async () => {
    const rows = Array.from({ length: 1500 }, (_, id) => [String(id), id === 1234 ? '😀'.repeat(16_384) : 'short']);
    await expect(write(columns, [batchOf(columns, rows)])).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringMatching(/^Column "note" in the row with id = 1234, note = "😀+…" has 32,768 characters/u),
    });
  });

  test('text that is not UTF-8', async () => {
    const batch = batchOf(columns, [['7', 'abc']]);
    batch.vectors[1]!.values[1] = 0xff;
    await expect(write(columns, [batch])).rejects.toMatchObject({
      code: 'VALUE_UNREPRESENTABLE',
      message: expect.stringContaining('Column "note" in the row with id = 7'),
    });
  });

  test('too many columns, and none', async () => {
    const many = Array.from({ length: 16_385 }, (_, index): Column => ({ name: `c${index}`, type: 'bool' }));
    await expect(write(many, [])).rejects.toThrow('16,385 columns, and a sheet holds at most 16,384');
    await expect(write([], [])).rejects.toMatchObject({ code: 'UNSUPPORTED' });
  });
});

test('reads rows only as fast as the bytes are taken, and closes its source when the reader leaves', async () => {
  const columns: Column[] = [{ name: 'noise', type: 'text' }];
  const source = { bytes: 0, closed: false };
  async function* endless() {
    try {
      for (;;) {
        source.bytes += 24_000;
        yield batchOf(columns, [[randomBytes(24_000).toString('base64')]]);
      }
    } finally {
      source.closed = true;
    }
  }
  let taken = 0;
  for await (const chunk of format.encode(columns, endless())) {
    if ((taken += chunk.length) > 3_000_000) break;
    await sleep(3);
  }
  expect(source.bytes - taken).toBeLessThan(500_000);
  expect(source.closed).toBe(true);
});
