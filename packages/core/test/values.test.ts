import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  VectorBuilder,
  convertBatch,
  firstUnrepresentable,
  float32Text,
  toRows,
  setText,
  setValue,
  textReader,
  textSetter,
  toParameter,
  valueReader,
  type ColumnType,
  type Value,
} from '@querybasket/core/dialect-kit';
import { SAMPLES, SCALAR_TYPES, batchOf, sampleTable, type Sample } from './values-samples.js';

const UNREPRESENTABLE = Symbol('unrepresentable');
const seeded = { seed: 20_310_701, numRuns: 500 };

function vectorOf(type: ColumnType, set: (builder: VectorBuilder, row: number) => void) {
  const builder = new VectorBuilder(type);
  set(builder, builder.claimRow());
  return builder.finish();
}

function outcome(vector: ReturnType<typeof vectorOf>) {
  return firstUnrepresentable(vector) === undefined ? textReader(vector)(0) : UNREPRESENTABLE;
}

describe('text', () => {
  test.each(SCALAR_TYPES)('%s survives parsing and printing, amid other digits', (type) => {
    fc.assert(
      fc.property<[Sample]>(SAMPLES[type], ({ text }) => {
        const bytes = Buffer.from(`1${text}1`);
        expect(outcome(vectorOf(type, (builder, row) => textSetter(builder)(row, bytes, 1, bytes.length - 1)))).toBe(
          text,
        );
      }),
      seeded,
    );
  });

  test.each<[ColumnType, string, string]>([
    ['int32', '00042', '42'],
    ['int64', '+12.000', '12'],
    ['int64', '1e18', '1000000000000000000'],
    ['uint64', '-0', '0'],
    ['decimal(5,2)', '-.5', '-0.50'],
    ['decimal(9,8)', '1e-7', '0.00000010'],
    ['decimal', '-.50', '-0.50'],
    ['decimal', '007.5E+2', '750'],
    ['decimal', 'NaN', 'NaN'],
    ['float32', '0.10000000149011612', '0.1'],
    ['float32', '3.4028235e38', '3.4028235e+38'],
    ['float32', '1.4e-45', '1e-45'],
    ['float32', '16777217.0000000000001', '16777218'],
    ['float32', '16777217', '16777216'],
    ['float64', '-inf', '-Infinity'],
    ['bool', 't', 'true'],
    ['bytes', 'FF00', 'ff00'],
    ['date', '2024-02-29 00:00:00', '2024-02-29'],
    ['date', '-0043-03-15', '-000043-03-15'],
    ['time', '02:30', '02:30:00'],
    ['timestamp', '2021-03-14 02:30:00.1200000', '2021-03-14T02:30:00.12'],
    ['timestamptz', '2021-03-14 02:30:00+05:45', '2021-03-13T20:45:00Z'],
    ['timestamptz', '1800-01-01 00:00:00-00:01:15', '1800-01-01T00:01:15Z'],
    ['timestamptz_ns', '2021-03-14 02:30:00.1234567 -0800', '2021-03-14T10:30:00.1234567Z'],
    ['list<int64>', ' [ 9007199254740993 , null ] ', '[9007199254740993,null]'],
  ])('%s reads %j as %j', (type, text, expected) => {
    expect(outcome(vectorOf(type, (builder, row) => setText(builder, row, text)))).toBe(expected);
  });

  test.each<[ColumnType, string[]]>([
    ['int16', ['32768', '-32769', '65536', '', '-', '.', '1.5', ' 1', '1 ', '0x1', '1e', '--1']],
    ['int32', ['2147483648', '-2147483649', '4294967296']],
    ['int64', ['9223372036854775808', '-9223372036854775809', '18446744073709551616', '1e999999999']],
    ['uint64', ['-1', '18446744073709551616', '340282366920938463463374607431768211456']],
    ['decimal(5,2)', ['1000', '0.001', 'NaN', '1.2.3']],
    ['decimal', ['', '1,5', '1; DROP']],
    ['float32', ['1e39', '1e-50']],
    ['float64', ['', ' ', '0x10', '1e400']],
    ['bool', ['2', '']],
    ['json', ['', '{a}']],
    ['bytes', ['f', 'zz']],
    [
      'date',
      ['', '0000-00-00', '2023-02-29', '1900-02-29', 'infinity', '2020-01-01T00:00:01', '2020-01-01T00:00:00.1'],
    ],
    ['date', ['+9999999-01-01', '0044-03-15 BC']],
    ['time', ['24:00:00', '838:59:59', '-01:00:00', '23:59:60', '01:00:00.0000001', '01:00:00+01', '01:00:00.']],
    ['timestamp', ['2020-01-01T00:00:00+01:00', '+294247-01-10T04:00:54.775808', '2020-01-01T']],
    ['timestamp_ns', ['2262-04-11T23:47:16.854775808', '1677-09-21T00:12:43.145224191']],
    ['list<int32>', ['{1,2}', '[1', '1']],
  ])('%s keeps the text of %j as unrepresentable values', (type, texts) => {
    const [vector] = batchOf(
      [{ name: 'a', type }],
      texts.map((text) => [text]),
    ).vectors;
    expect([...vector!.unrepresentable!.values()]).toEqual(texts);
    expect(texts.map((_, row) => valueReader(vector!)(row))).toEqual(texts);
  });

  test('every float32 reads back from its text', () => {
    fc.assert(
      fc.property(fc.float(), (value) => Object.is(Math.fround(Number(float32Text(value))), value)),
      { ...seeded, numRuns: 20_000 },
    );
  });
});

describe('rows', () => {
  const { columns, batch, texts, rows } = sampleTable(1, 150);

  test('hold each type in its documented form', () => {
    const read = toRows(columns, batch);
    columns.forEach(({ name }, column) => {
      if (name.startsWith('list')) return;
      const form = /^(decimal|date|time)/.test(name) ? 'text' : 'raw';
      expect(read.map((row) => row[name])).toEqual(rows.map((row) => row[column] && row[column][form]));
    });
  });

  test('give the same text when set again', () => {
    batch.vectors.forEach((vector, column) => {
      const builder = new VectorBuilder(vector.type);
      const read = valueReader(vector);
      texts.forEach((_, row) => setValue(builder, builder.claimRow(), read(row)));
      const readText = textReader(builder.finish());
      expect(texts.map((_, row) => readText(row))).toEqual(texts.map((row) => row[column]));
    });
  });

  test('take __proto__ as a name like any other', () => {
    const named = [{ name: '__proto__', type: 'list<int32>' } as const, { name: 'constructor', type: 'text' } as const];
    const [row] = toRows(named, batchOf(named, [['[1]', 'a']]));
    expect(Object.entries(row!)).toEqual([
      ['__proto__', [1]],
      ['constructor', 'a'],
    ]);
    expect(Object.getPrototypeOf(row)).toBe(Object.prototype);
  });

  test.each<[ColumnType, Value, string | symbol]>([
    ['int64', 2 ** 60, '1152921504606846976'],
    ['int64', 1.5, UNREPRESENTABLE],
    ['int64', 2n ** 63n, UNREPRESENTABLE],
    ['float64', 9007199254740993n, UNREPRESENTABLE],
    ['float64', 3n, '3'],
    ['bytes', 'ff', UNREPRESENTABLE],
    ['text', Uint8Array.of(1), UNREPRESENTABLE],
    ['text', 12n, '12'],
  ])('a %s column given %s holds %s', (type, value, expected) => {
    expect(outcome(vectorOf(type, (builder, row) => setValue(builder, row, value)))).toBe(expected);
  });
});

describe('convertBatch', () => {
  test('turns every type into text', () => {
    const { columns, batch, texts } = sampleTable(2, 100);
    const asText = columns.map(({ name }) => ({ name, type: 'text' as const }));
    expect(toRows(asText, convertBatch(batch, asText)).map(Object.values)).toEqual(texts);
  });

  test.each<[ColumnType, string, ColumnType, string | symbol]>([
    ['date', 'infinity', 'text', 'infinity'],
    ['list<date>', '["infinity"]', 'text', '["infinity"]'],
    ['list<date>', '["infinity"]', 'list<text>', '["infinity"]'],
    ['decimal(5,2)', 'NaN', 'float64', 'NaN'],
    ['decimal', '1.5', 'decimal(10,3)', '1.500'],
    ['decimal', '1.0005', 'decimal(10,3)', UNREPRESENTABLE],
    ['int64', '9007199254740993', 'float64', '9007199254740992'],
    ['int64', '2147483648', 'int32', UNREPRESENTABLE],
    ['float64', '1152921504606846976', 'int64', '1152921504606846976'],
    ['float64', '0.1', 'decimal(3,2)', '0.10'],
    ['timestamp_ns', '2020-01-01T00:00:00.000000001', 'timestamp', UNREPRESENTABLE],
    ['timestamp', '2020-01-01T00:00:00', 'timestamptz', '2020-01-01T00:00:00Z'],
    ['text', 'not json', 'json', UNREPRESENTABLE],
    ['text', 'ff', 'bytes', '6666'],
    ['json', '[1, 2]', 'list<int16>', '[1,2]'],
  ])('%s %j as %s is %s', (from, text, to, expected) => {
    const [vector] = convertBatch(batchOf([{ name: 'a', type: from }], [[text]]), [{ type: to }]).vectors;
    expect([vector!.type, outcome(vector!)]).toEqual([to, expected]);
  });
});

describe('toParameter', () => {
  test.each([
    [null, 'text', null],
    [true, 'bool', 'true'],
    [7, 'int64', '7'],
    [-0, 'float64', '-0'],
    [0.1, 'float64', '0.1'],
    [2n ** 63n, 'uint64', '9223372036854775808'],
    [2n ** 64n, 'decimal', '18446744073709551616'],
    ["it's 😀", 'text', "it's 😀"],
    [new Date(1500), 'timestamptz', '1970-01-01T00:00:01.5Z'],
    [Uint8Array.of(0, 255), 'bytes', '00ff'],
    [{ type: 'decimal', text: '+1.50e1' }, 'decimal', '15.0'],
    [{ type: 'date', text: null }, 'date', null],
  ] as const)('%s is %s %s', (value, type, text) => {
    expect(toParameter(value)).toEqual({ type, text });
  });

  test.each<unknown[]>([
    [undefined],
    [2 ** 53],
    [new Date(NaN)],
    [[1]],
    ['\ud800'],
    [{ type: 'int64', text: '1 OR 1=1' }],
    [{ type: 'int64', text: 1 }],
    [{ type: 'float64', text: '1\n' }],
    [{ type: 'decimal', text: 'NaN' }],
    [{ type: 'bytes', text: "00'" }],
    [{ type: 'date', text: "2020-01-01'" }],
    [{ type: 'constructor', text: '1' }],
  ])('refuses %j', (value) => {
    expect(() => toParameter(value as null)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  });
});
