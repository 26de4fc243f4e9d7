import { QueryBasketError } from '@querybasket/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../src/convert.js';
import { parseOutput, project } from '../src/projection.js';
import { buildResultTable } from '../src/results.js';

const ROW = [
  ['big', 'int64', 9007199254740993n],
  ['price', 'decimal(8,2)', '19.90'],
  ['ratio', 'float64', 0.5],
  ['code', 'text', '000042'],
  ['born', 'date', '2024-01-31'],
  ['at', 'timestamptz', '1969-12-31T23:59:59.999999Z'],
  ['none', 'int32', null],
  ['odd "name"', undefined, 7],
  ['list', 'list<int32>', [1, 2]],
  ['blob', 'bytes', Uint8Array.of(1)],
  ['doc', 'json', '{"a":1}'],
];

function compiled(text) {
  const { fields, readers } = project(
    parseOutput([`x=${text}`]),
    ROW.map(([name, type]) => ({ name, type })),
    [],
    {},
  );
  return {
    type: fields[0].type,
    run: () =>
      readers[0](
        ROW.map(([, , value]) => value),
        [],
      ),
  };
}
const evaluate = (text) => compiled(text).run();

test.each([
  ['1 + 2 * 3 - -4', 11n],
  ['10 - 3 - 2', 5n],
  ['big + 2', 9007199254740995n],
  ['0.1 + 0.2', '0.3'],
  ['price * 3', '59.70'],
  ['7 / 2', '3.5'],
  ['2 / 3', '0.66666666666666666667'],
  ['div(-7, 2)', -3n],
  ['-7 % 2', -1n],
  ['mod(price, 2)', '1.90'],
  ['ratio * 3', 1.5],
  ['1e3', 1000],
  ['code + 1', '43'],
  ['code || 1', '0000421'],
  ['code = 42', true],
  ["code = '42'", false],
  ['INPUT1."odd ""name""" + 1', 8n],
  ['PRICE > 19.899999999999999999', true],
  ["'😀' > '\uffff'", true],
  ["born < '2024-02-01' AND at < born", true],
  ['none + 1', null],
  ["'a' || none", null],
  ["concat('a', none, 1)", 'a1'],
  ['none = none', null],
  ['none > 1 OR true', true],
  ['none > 1 AND true', null],
  ['none > 1 AND false', false],
  ['NOT none = 1', null],
  ['NOT 1 = 2 AND 1 <> 1', false],
  ['none IS NULL AND big IS NOT NULL', true],
  ['1 IN (2, NULL)', null],
  ['1 NOT IN (2, 3)', true],
  ['2 BETWEEN 2 AND 3 AND 4 NOT BETWEEN 2 AND 3', true],
  ["code LIKE '%0_2' AND '5%' LIKE '_\\%' AND '55' NOT LIKE '_\\%'", true],
  ["CASE WHEN none = 1 THEN 'a' WHEN true THEN 'it''s' ELSE 1 / 0 END", "it's"],
  ['CASE 2 WHEN 1 THEN 1 END', null],
  ['if(false, price, 0)', '0'],
  ['coalesce(none, 3)', 3n],
  ["coalesce(none, 'unknown')", 'unknown'],
  ['nullif(1, 1.0)', null],
  ['least(none, 3, 2.5) + greatest(1, 2)', '4.5'],
  ['round(-2.5) + round(1.005, 2) + round(1250, -2)', '1298.01'],
  ['floor(-1.5) * ceil(1.1) * trunc(-1.9) * abs(-2)', '8'],
  ['sqrt(4) + power(2, 3) + ln(1)', 10],
  ["upper('é') || lower('A') || trim(' b ') || ltrim(' c') || rtrim('d ')", 'Éabcd'],
  ["length('😀a') + strpos('😀ab', 'b')", 5n],
  ["substr('abcde', 0, 3) || substr('abc', 3) || left('abc', -1) || right('abc', 2)", 'abcabbc'],
  ["replace('a.a', 'a', '$&') || split_part('a,b', ',', 2)", '$&.$&b'],
  ["lpad('42', 5, '0') || rpad('a', 4, 'xy') || lpad('abc', 2)", '00042axyxab'],
  ['year(born) * 10000 + month(born) * 100 + day(born)', 20240131n],
  ['hour(at) + minute(at) + second(at)', 141n],
  ["date_add('month', 1, born)", '2024-02-29'],
  ["date_add('second', 1, at)", '1970-01-01T00:00:00.999999Z'],
  ["date_add('hour', 2, '23:30')", '01:30:00'],
  ["date_trunc('week', born)", '2024-01-29'],
  ["date_trunc('quarter', at)", '1969-10-01T00:00:00Z'],
  ["date_diff('year', '2000-03-01', '2024-02-29')", 23n],
  ["date_diff('day', born, '2024-01-01')", -30n],
  ['CAST(code AS int32)', 42],
  ['price::decimal(9, 3)', '19.900'],
])('%s is %o', (text, expected) => {
  expect(evaluate(text)).toStrictEqual(expected);
});

test.each([
  ['big * big', 'INVALID_INPUT'],
  ['1 / 0', 'INVALID_INPUT'],
  ["'x' + 1", 'INVALID_INPUT'],
  ['price::int32', 'VALUE_UNREPRESENTABLE'],
  ["lpad('', 1e9)", 'LIMIT_EXCEEDED'],
  ['round(1.5, 99999999)', 'LIMIT_EXCEEDED'],
  ['born * 2', 'INVALID_OPTION'],
  ['born = 1', 'INVALID_OPTION'],
  ['constructor()', 'INVALID_OPTION'],
  ['process.exit', 'INVALID_OPTION'],
  ['upper()', 'INVALID_OPTION'],
  ['1 +', 'INVALID_OPTION'],
  ['1 --1', 'INVALID_OPTION'],
  ['__proto__', 'UNKNOWN_COLUMN'],
])('%s fails with %s', (text, code) => {
  expect(() => evaluate(text)).toThrow(expect.objectContaining({ code }));
});

test("the input's conventions apply to the input's text alone", () => {
  const run = (text) => {
    const [input, table] = ['mine', 'theirs'].map((name) => [{ name, type: 'text' }]);
    const { readers } = project(parseOutput([`x=${text}`]), input, table, { decimalMark: 'comma' });
    return readers[0](['1.200'], ['1.200']);
  };
  expect(run('mine + theirs')).toBe('1201.200');
  expect(run("coalesce(trim(mine), 0) + '1.200'")).toBe('1201.200');
  expect(run('mine > 2 AND theirs < 2 AND mine::int32 = 1200')).toBe(true);
  expect(() => run('coalesce(theirs, mine) + 0')).toThrow(/which mark/);
});

test('depth and length are limited', () => {
  const nested = (depth, open, close) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  for (const [open, close] of [
    ['(', ')'],
    ['abs(', ')'],
    ['CASE WHEN true THEN ', ' END'],
    ['- ', ''],
    ['', '+1'],
  ]) {
    expect(typeof evaluate(nested(99, open, close))).toBe('bigint');
    for (const depth of [101, 400, 20_000]) {
      expect(() => evaluate(nested(depth, open, close))).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED' }));
    }
  }
  expect(() => evaluate('('.repeat(99))).toThrow(/cannot be read|ends too soon/);
  expect(evaluate(`lpad('', 500, 'a') LIKE '${'%a'.repeat(100)}b'`)).toBe(false);
});

describe('fuzzing', () => {
  const ATOMS = `big price ratio code born at none list blob doc NULL true 0 -1 3 2.50 1e300 9223372036854775807 '' 'a'
    'day' 'month' 'hour' '12:00' '2024-02-30' '9999-12-31T23:59:59.999999999' 'NaN' 'infinity' '%'`.split(/\s+/);
  const NAMES =
    `abs round floor div mod sqrt power upper length substr left right strpos replace split_part lpad year hour
    date_trunc date_add date_diff if coalesce nullif least greatest concat`.split(/\s+/);
  const TYPES =
    'bool int16 uint64 float32 decimal decimal(4,1) text json bytes date time timestamp_ns list<text>'.split(' ');
  const OPERATORS = '+ - * / % || = < AND OR LIKE'.split(' ');
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3, depthSize: 'small' },
      fc.constantFrom(...ATOMS),
      fc.tuple(tie('tree'), fc.constantFrom(...OPERATORS), tie('tree')).map((parts) => `(${parts.join(' ')})`),
      fc
        .tuple(fc.constantFrom(...NAMES), fc.array(tie('tree'), { minLength: 1, maxLength: 3 }))
        .map(([name, list]) => `${name}(${list.join()})`),
      fc.tuple(tie('tree'), fc.constantFrom(...TYPES)).map(([operand, type]) => `CAST(${operand} AS ${type})`),
    ),
  }));
  const soup = fc
    .array(
      fc.constantFrom(...ATOMS, ...NAMES, ...OPERATORS, ...`( ) , . " ' :: CASE WHEN END IN NOT IS \\ 😀`.split(' ')),
    )
    .map((parts) => parts.join(' '));

  test.each([
    ['well-formed', tree],
    ['any', soup],
  ])('%s text gives a value of its stated type, or one of our errors', (_, texts) => {
    const property = fc.property(texts, (text) => {
      let type;
      let value;
      try {
        const expression = compiled(text);
        [type, value] = [expression.type, expression.run()];
      } catch (error) {
        return error instanceof QueryBasketError;
      }
      if (type && typeof value !== 'string') expect(convert(value, undefined, type)).toEqual(value);
      return true;
    });
    fc.assert(property, { seed: 6, numRuns: Number(process.env.LOOKUP_RUNS ?? 3) * 1000 });
  });

  test('decimals agree with whole-number arithmetic', () => {
    const cents = fc.bigInt(-(10n ** 30n), 10n ** 30n);
    const property = fc.property(cents, cents, (a, b) => {
      expect(evaluate(`((${a}) * 0.01 + (${b}) / 100) * 100 = (${a + b}) AND (${a}) * 1.0 * (${b}) = (${a * b})`)).toBe(
        true,
      );
    });
    fc.assert(property, { seed: 6 });
  });
});

describe('a declared type', () => {
  const declared = (from, to, value) => buildResultTable([{ name: 'v', type: from }], { v: to }).convert([value])[0];

  test.each([
    ['bool', true, 'int32', 1],
    ['bool', true, 'json', 'true'],
    ['bool', false, 'text', 'false'],
    ['int32', 1, 'bool', true],
    ['int64', 5n, 'decimal(3,1)', '5.0'],
    ['int64', 5n, 'json', '5'],
    ['int64', 2n ** 53n + 1n, 'float64', 2 ** 53],
    ['decimal', '2.00', 'int16', 2],
    ['float32', Math.fround(0.1), 'decimal', '0.1'],
    ['float64', 0.1, 'text', '0.1'],
    ['text', '000042', 'int64', 42n],
    ['text', 'é', 'bytes', Uint8Array.of(0xc3, 0xa9)],
    ['text', '[1]', 'list<int64>', [1n]],
    ['text', '2024-02-29 01:00+01', 'timestamptz', '2024-02-29T00:00:00Z'],
    ['bytes', Uint8Array.of(255), 'text', 'ff'],
    ['date', '2024-02-29', 'timestamp', '2024-02-29T00:00:00'],
    ['timestamptz', '2024-02-29T00:00:00Z', 'date', '2024-02-29'],
    ['time', '01:02:03', 'time_ns', '01:02:03'],
    ['json', 'true', 'bool', true],
    ['json', '1.50', 'decimal', '1.50'],
    ['json', '["a"]', 'list<text>', ['a']],
    ['list<int32>', [1], 'list<int64>', [1n]],
    ['list<int32>', [1], 'json', '[1]'],
  ])('turns the %s %o into the %s %o', (from, value, to, expected) => {
    expect(declared(from, to, value)).toEqual(expected);
  });

  test.each([
    ['int32', 2, 'bool', 'VALUE_UNREPRESENTABLE'],
    ['int32', 70_000, 'int16', 'VALUE_UNREPRESENTABLE'],
    ['decimal', '2.55', 'decimal(3,1)', 'VALUE_UNREPRESENTABLE'],
    ['timestamp', '2024-02-29T01:00:00', 'date', 'VALUE_UNREPRESENTABLE'],
    ['text', '{', 'json', 'VALUE_UNREPRESENTABLE'],
    ['date', '2024-02-29', 'int32', 'INVALID_OPTION'],
    ['time', '01:02:03', 'date', 'INVALID_OPTION'],
  ])('refuses the %s %o as %s', (from, value, to, code) => {
    expect(() => declared(from, to, value)).toThrow(expect.objectContaining({ code }));
  });
});
