import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { missing } from '@querybasket/servers';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readCsv } from '../src/input/csv.js';
import { wholeLines } from '../src/input/lines.js';
import { readSheet } from '../../../packages/xlsx/test/openpyxl.js';
import { BIN, duckdb, expectFailure, until, workspace } from './command.js';

const example = (path) => fileURLToPath(new URL(`../../../examples/${path}`, import.meta.url));
const noOpenpyxl = await missing('openpyxl');
const SQL = 'SELECT name FROM products WHERE code = {code}';

function shop() {
  const space = workspace();
  const database = new Sqlite(space.path('shop.db'));
  database.exec(readFileSync(example('lookup-spreadsheet/products.sql'), 'utf8'));
  onTestFinished(() => void database.close());
  const lookup = (file, content, ...args) => {
    if (content !== undefined) space.write(file, content);
    return space.run('lookup', 'sqlite:shop.db', SQL, '--input', file, ...args);
  };
  return { ...space, database, lookup, read: (name) => readFileSync(space.path(name), 'utf8') };
}

test.each([
  ['with no line end', 'x'.repeat(2 ** 20)],
  ['in a quote that stays open', `${'x'.repeat(2 ** 20)}\n`],
])('an endless input row %s is refused', async (_, piece) => {
  async function* endless() {
    yield Buffer.from('code,note\n1,"');
    for (;;) yield Buffer.from(piece.repeat(6));
  }
  const { entries } = await readCsv(wholeLines(endless(), 'utf-8'), ['code']);
  const refusal = await entries.next().then(
    ({ value }) => value.fault,
    (error) => error,
  );
  expect(refusal).toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('a batch holds up to 10,000 inputs', async () => {
  const { lookup } = shop();
  expect((await lookup('in.csv', 'code\n000007\n', '--batch-size', '10000')).stdout).toContain('Paper bag');
  expectFailure(await lookup('in.csv', undefined, '--batch-size', '10001'), 2, 'INVALID_OPTION');
});

describe('CSV input', () => {
  async function read(content, { chunk = Infinity, encoding = 'utf-8' } = {}) {
    const bytes = Buffer.from(content);
    const chunks = [];
    for (let at = 0; at < bytes.length; at += chunk) chunks.push(bytes.subarray(at, at + chunk));
    const { fields, entries } = await readCsv(wholeLines(chunks, encoding), ['code'], undefined);
    const rows = [];
    for await (const { number, cells, fault } of entries) rows.push([number, fault ? fault.message : cells]);
    return { names: fields.map(({ name }) => name.toLowerCase()), rows };
  }

  test.each([
    ['a clean file', 'code,note\n000042,é\n000007,\n'],
    ['a BOM, CRLF and no last line end', '\ufeffcode,note\r\n000042,é\r\n000007,'],
    ['carriage returns', 'code,note\r000042,é\r000007,\r'],
    ['semicolons, a title and blank rows', 'Orders, March;\n;\nCODE;Note\n\n000042;é\n;\n000007;\n'],
    ['a title that is the name of a field', 'Code\n\ncode;note\n000042;é\n000007;\n'],
    ['a padded title that is the name of a field', 'Code;\ncode;note\n000042;é\n000007;\n'],
    ['tabs and empty last columns', 'code\tnote\t\t\n000042\té\t\t\n000007\t\t\t\n'],
    ['spaces after commas', 'code, note\n000042, "é"\n000007, \n'],
  ])('reads %s, however it is cut', async (_, content) => {
    for (const chunk of [1, 7, Infinity]) {
      const { names, rows } = await read(content, { chunk });
      expect(names).toEqual(['code', 'note']);
      expect(rows.map(([, cells]) => cells)).toEqual([
        ['000042', 'é'],
        ['000007', null],
      ]);
    }
  });

  test.each([1, 5, Infinity])('counts lines, and tells NULL from empty text, in chunks of %d', async (chunk) => {
    expect((await read('code,note\r\n1,"a\r\n""b"""\r\n\r\n"",\r\n2,\r\n3\r\n4,5,6\r\n', { chunk })).rows).toEqual([
      [2, ['1', 'a\r\n"b"']],
      [6, ['2', null]],
      [7, 'It has 1 field, and the header has 2.'],
      [8, 'It has 3 fields, and the header has 2.'],
    ]);
    expect((await read('code,a,b\n1,"",\n', { chunk })).rows).toEqual([[2, ['1', '', null]]]);
  });

  const STRAY = 'It has a stray quote.';
  test.each([
    [
      'a quote inside a field',
      '2,5" pipe\n3,c',
      [
        [3, STRAY],
        [4, ['3', 'c']],
      ],
    ],
    [
      'text after a closing quote',
      '2,"b" x\r\n3,c',
      [
        [3, STRAY],
        [4, ['3', 'c']],
      ],
    ],
    [
      'a quote that is never closed',
      '2,"b\n3,é',
      [
        [3, 'It has a quote that is never closed.'],
        [4, ['3', 'é']],
      ],
    ],
    [
      'a quote that the next quoted field would close',
      '2,"b\n3,c\n4,"d\ne"',
      [
        [3, STRAY],
        [4, ['3', 'c']],
        [5, ['4', 'd\ne']],
      ],
    ],
    [
      'a quote that an empty field would close',
      '2,"b\n"",c\n4,""',
      [
        [3, 'It has a quote that is never closed.'],
        [4, ['', 'c']],
        [5, ['4', '']],
      ],
    ],
    [
      'two quotes that would enclose rows',
      '2,"b\n3,c\n4",d',
      [
        [3, STRAY],
        [4, ['3', 'c']],
        [5, STRAY],
      ],
    ],
    ['a quote after a field of several lines', '"b\nc\nd",5" pipe', [[3, `${STRAY} Its quotes make it 3 lines long.`]]],
    [
      'too many fields in several lines',
      '2,"b\nc\nd",e,f',
      [[3, 'It has 4 fields, and the header has 2. Its quotes make it 3 lines long.']],
    ],
  ])('%s fails one row, and the others are read', async (_, lines, expected) => {
    const last = [3 + lines.split('\n').length, ['9', 'z']];
    for (const chunk of [1, 7, Infinity]) {
      const { rows } = await read(`code,note\n1,a\n${lines}\n9,z\n`, { chunk });
      expect(rows).toEqual([[2, ['1', 'a']], ...expected, last]);
    }
  });

  test.each([
    ['co"de\n1\n', /header, on line 1, .* stray quote/],
    ['code,code\n1,2\n', /two fields named "code"/],
    [Buffer.from('code\n\x80\n', 'latin1'), /not utf-8/],
  ])('refuses %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('takes an encoding', async () => {
    expect((await read(Buffer.from('code\n\x80\n', 'latin1'), { encoding: 'windows-1252' })).rows).toEqual([
      [2, ['€']],
    ]);
  });
});

test('writes CSV to stdout and a summary to stderr', async () => {
  const { stdout, stderr } = await shop().lookup('in.csv', "code\n000042\n' OR 1=1 --\n000007\n");
  expect(stdout).toBe('code,name\r\n000042,"Coffee, per kg"\r\n000007,Paper bag\r\n');
  expect(stderr).toContain('3 (1 unmatched, 0 rejected)');
});

test('names the failing line, and the option that settles it', async () => {
  const result = await shop().lookup('in.csv', 'code;n\n000042;1\n\n000042;1.200\n', '--output', 'x=n * 2');
  expectFailure(result, 1, 'INVALID_INPUT');
  expect(result.stderr).toMatch(/Line 4: .*"1.200".*\n.*--decimal-mark/);
  expect(result.stdout).toBe('x\r\n2\r\n');
});

test('JSONL keeps every digit and nested values, and a bad line rejects only itself', async () => {
  const { lookup, read } = shop();
  const lines = [
    '{"code":"000007","n":1,"doc":{"x":9007199254740993}',
    '{"code":"000007","n":12345678901234567890.10,"doc":[]',
  ];
  const { stdout } = await lookup(
    'in.jsonl',
    `${lines[0]}}\n{oops\n${lines[1]}}`,
    '--format',
    'jsonl',
    '--rejects',
    'bad.jsonl',
  );
  expect(stdout).toBe(lines.map((line) => `${line},"name":"Paper bag"}\n`).join(''));
  expect(JSON.parse(read('bad.jsonl'))).toMatchObject({ line: 2, code: 'INVALID_INPUT', input: '{oops' });
});

test('a malformed CSV row stops the lookup, unless it can be rejected', async () => {
  const { lookup, read } = shop();
  const stopped = await lookup('in.csv', 'code,note\n000007,a\n000042,"b\n000007,c\n');
  expectFailure(stopped, 1, 'INVALID_INPUT');
  expect(stopped.stderr).toContain('Line 3: It has a quote that is never closed.');
  const { stdout, status } = await lookup('in.csv', undefined, '--rejects', 'bad.jsonl', '--output', 'note');
  expect([status, stdout]).toEqual([0, 'note\r\na\r\nc\r\n']);
  expect(JSON.parse(read('bad.jsonl'))).toMatchObject({ line: 3, input: '000042,"b' });
});

test('two quotes that make valid CSV of several rows are pointed out', async () => {
  const { stderr } = await shop().lookup('in.csv', 'code,note\n000007,"a\n000042,b\n000007,5"\n');
  expect(stderr).toMatch(/Line 2 .* closes 2 lines later.* stray quotes/);
});

test('a list among the keys of a JSONL file does not change the other keys', async () => {
  const { stdout } = await shop().lookup('in.jsonl', '{"code":[1]}\n{"code":"000007"}\n');
  expect(stdout).toBe('code,name\r\n000007,Paper bag\r\n');
});

test('an earlier rejects file is replaced only by a run that succeeds', async () => {
  const { lookup, write, read, path } = shop();
  write('bad.jsonl', 'old');
  const flags = ['--rejects', 'bad.jsonl', '--overwrite'];
  const failed = await lookup('in.csv', 'code\n1,2\n000007\n', ...flags, '--type', 'name=int32', '--to', 'out.parquet');
  expect([failed.status, read('bad.jsonl')]).toEqual([1, 'old']);
  const kept = /rejects are in (\S+)\./.exec(failed.stderr)[1];
  expect(JSON.parse(readFileSync(kept, 'utf8'))).toMatchObject({ line: 2 });
  rmSync(kept);
  expect((await lookup('in.csv', undefined, ...flags)).status).toBe(0);
  expect(JSON.parse(read('bad.jsonl'))).toMatchObject({ line: 2, input: '1,2' });
  expect(readdirSync(path()).filter((name) => name.startsWith('bad'))).toEqual(['bad.jsonl']);
});

test('Parquet and Arrow keep their types on the way through', async () => {
  const { lookup, path } = shop();
  const select = "SELECT '000007' AS code, 9007199254740993 AS n, 1.50::DECIMAL(4,2) AS d, DATE '2024-02-29' AS day";
  await duckdb(`COPY (${select}) TO '${path('in.parquet')}'`);
  expect((await lookup('in.parquet', undefined, '--output', 'input1.*', '--to', 'mid.arrow')).status).toBe(0);
  const outputs = ['input1.*', 'name', 'more=n + 1'].flatMap((output) => ['--output', output]);
  expect((await lookup('mid.arrow', undefined, ...outputs, '--to', 'out.parquet')).status).toBe(0);
  expect(await duckdb(`SELECT *, typeof(d), typeof(day), typeof(more) FROM '${path('out.parquet')}'`)).toEqual([
    [
      '000007',
      '9007199254740993',
      '1.50',
      '2024-02-29',
      'Paper bag',
      '9007199254740994',
      'DECIMAL(4,2)',
      'DATE',
      'BIGINT',
    ],
  ]);
});

test('a column whose type comes from its values holds them all', async () => {
  const { write, succeed, path } = shop();
  write('in.csv', 'n\n0\n1\n2\n');
  const sql = "SELECT CASE {n} WHEN '1' THEN 1 WHEN '2' THEN 2.5 END AS v";
  await succeed('lookup', 'sqlite:shop.db', sql, '--input', 'in.csv', '--to', 'out.parquet');
  expect(await duckdb(`SELECT v FROM '${path('out.parquet')}'`)).toEqual([[null], [1], [2.5]]);
});

test('nothing is written to the database or over a file where the output is in the way', async () => {
  const { write, run, lookup, database, read } = shop();
  write('in.csv', 'code\n000007\n');
  write('out.csv', 'mine');
  const remove = [
    'lookup',
    'sqlite:shop.db',
    'DELETE FROM products WHERE code = {code}',
    '--input',
    'in.csv',
    '--allow-writes',
  ];
  expectFailure(await run(...remove, '--to', 'out.csv'), 1, 'OUTPUT_EXISTS');
  expectFailure(await lookup('in.csv', undefined, '--rejects', './in.csv', '--overwrite'), 2, 'INVALID_OPTION');
  expectFailure(await run(...remove, '--to', 'out.csv', '--rejects', './out.csv', '--overwrite'), 2, 'INVALID_OPTION');
  expect(database.prepare('SELECT count(*) FROM products').pluck().get()).toBe(2);
  expect([read('in.csv'), read('out.csv')]).toEqual(['code\n000007\n', 'mine']);
});

test.each([
  ['csv', 'code\n000007\n', '1,2\n'],
  ['jsonl', '{"code":"000007"}\n', '[]\n'],
])('answers live %s on stdin as it comes, and ends on a failure though it stays open', async (format, good, bad) => {
  const args = [BIN, 'lookup', 'sqlite:shop.db', SQL, '--input', '-', '--input-format', format];
  const child = spawn(process.execPath, args, { cwd: shop().path() });
  onTestFinished(() => void child.kill('SIGKILL'));
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  child.stdin.write(good);
  await until(() => stdout.includes('Paper bag'));
  child.stdin.write(bad);
  expect(await once(child, 'exit')).toEqual([1, null]);
});

describe('the examples', () => {
  const execute = promisify(execFile);

  test('add airport names to flights', async () => {
    const file = workspace().path('airports.db');
    await execute(process.execPath, [example('lookup-airports/load.js'), file]);
    const { stdout } = await execute(process.execPath, [example('lookup-airports/run.js'), `sqlite:${file}`]);
    const data = example('node_modules/vega-datasets/data');
    const expected = await duckdb(`
      SELECT origin, a.name, b.name FROM (SELECT *, row_number() OVER () AS n FROM '${data}/flights-2k.json')
      LEFT JOIN '${data}/airports.csv' a ON a.iata = origin LEFT JOIN '${data}/airports.csv' b ON b.iata = destination ORDER BY n`);
    const flights = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(flights).toHaveLength(2000);
    expect(flights.map((flight) => [flight.origin, flight.origin_name, flight.destination_name])).toEqual(expected);
  });

  test.skipIf(process.platform === 'win32' || noOpenpyxl)('enrich a spreadsheet', async () => {
    const { path, read } = shop();
    mkdirSync(path('bin'));
    symlinkSync(BIN, path('bin', 'querybasket'));
    const env = { ...process.env, PATH: path('bin') + delimiter + process.env.PATH };
    await execute(example('lookup-spreadsheet/enrich.sh'), ['sqlite:shop.db'], { cwd: path(), env });
    expect(await readSheet(path('priced.xlsx'))).toMatchObject({
      header: ['Order', 'Product code', 'Quantity', 'Ordered on', 'Product', 'Total'],
      rows: [
        ['1001', '000042', 2.5, { time: '2025-03-03T00:00:00' }, 'Coffee, per kg', 47.25],
        ['1002', '000007', 1200, { time: '2025-03-14T00:00:00' }, 'Paper bag', 60],
        ['1003', '000099', 4, { time: '2025-03-15T00:00:00' }, null, null],
      ],
    });
    expect(JSON.parse(read('rejects.jsonl'))).toMatchObject({
      line: 7,
      error: 'input1.Quantity: "a few" is not a number.',
    });
  });
});
