import { toRows, type Parameter, type Value } from '@querybasket/core/dialect-kit';
import { describe, expect, it } from 'vitest';
import { parseConnection } from '../src/connect/connection.js';
import { connect } from './reader.js';
import { collect, database, described, isDescribe, open, startServer } from './scripts.js';
import { chunked, columns, done, hex, INT, int, join, LATIN1, littleEndian, row, sized, TEXT, utf16 } from './tds.js';

const daysSince = (first: string, date: string) => (Date.parse(date) - Date.parse(first)) / 86_400_000;
const day = (date: string) => littleEndian(daysSince('0001-01-01', date), 3);
const decimal = (unscaled: bigint, size = 16) =>
  sized(join(Buffer.of(unscaled < 0n ? 0 : 1), littleEndian(unscaled < 0n ? -unscaled : unscaled, size)));
const money = (unscaled: bigint) => join(littleEndian(unscaled >> 32n, 4), littleEndian(unscaled, 4));
const datetime = (date: string, ticks: number) =>
  join(littleEndian(daysSince('1900-01-01', date), 4), littleEndian(ticks, 4));
const pointed = (bytes: Buffer) => join(sized(Buffer.alloc(16)), Buffer.alloc(8), sized(bytes, 4));
const LONG = 'é東🧺'.repeat(3000);
const UTF8 = '0904d02400';
const CYRILLIC = '1904d00000';

/** The catalog's name for a type, its TYPE_INFO, a cell, and the value that the cell holds. */
const VALUES: [string, string, Buffer, Value][] = [
  ['bit', '32', hex('01'), true],
  ['tinyint', '30', hex('ff'), 255],
  ['smallint', '26 02', hex('02 0080'), -32768],
  ['int', '38', hex('00000080'), -2147483648],
  ['int', INT, hex('00'), null],
  ['bigint', '26 08', sized(littleEndian(9007199254740993n, 8)), 9007199254740993n],
  ['real', '6d 04', hex('04 cdcccc3d'), Math.fround(0.1)],
  ['float', '3e', hex('343333333333d33f'), 0.30000000000000004],
  ['decimal(38,18)', '6a 11 26 12', decimal(3000n * 10n ** 18n), '3000.000000000000000000'],
  [
    'numeric(38,18)',
    '6c 11 26 12',
    decimal(-98765432109876543210000000000000000007n),
    '-98765432109876543210.000000000000000007',
  ],
  ['decimal(9,2)', '6a 05 09 02', decimal(-835n, 4), '-8.35'],
  ['decimal(9,2)', '6a 05 09 02', decimal(0n, 4), '0.00'],
  ['money', '3c', money(-(2n ** 63n)), '-922337203685477.5808'],
  ['money', '6e 08', sized(money(2n ** 63n - 1n)), '922337203685477.5807'],
  ['smallmoney', '6e 04', int(-1), '-0.0001'],
  ['date', '28', sized(day('0001-01-01')), '0001-01-01'],
  ['time(0)', '29 00', sized(littleEndian(86_399, 3)), '23:59:59'],
  ['time(7)', '29 07', sized(littleEndian(863_999_999_999, 5)), '23:59:59.9999999'],
  ['datetime2(3)', '2a 03', sized(join(littleEndian(86_399_999, 4), day('9999-12-31'))), '9999-12-31T23:59:59.999'],
  [
    'datetime2(7)',
    '2a 07',
    sized(join(littleEndian(90_001_234_567, 5), day('1969-03-14'))),
    '1969-03-14T02:30:00.1234567',
  ],
  ['datetime2(7)', '2a 07', sized(join(littleEndian(1, 5), day('0001-01-01'))), '0001-01-01T00:00:00.0000001'],
  [
    'datetimeoffset(7)',
    '2b 07',
    sized(join(littleEndian(1, 5), day('2031-01-01'), littleEndian(-210, 2))),
    '2030-12-31T20:30:00.0000001-03:30',
  ],
  ['datetime', '3d', datetime('1753-01-01', 2), '1753-01-01T00:00:00.007'],
  ['datetime', '6f 08', sized(datetime('9999-12-31', 25_919_999)), '9999-12-31T23:59:59.997'],
  ['smalldatetime', '6f 04', hex('04 ffff 9f05'), '2079-06-06T23:59:00'],
  ['uniqueidentifier', '24 10', hex('10 ff19966f 868b 11d0 b42d00c04fc964ff'), '6F9619FF-8B86-D011-B42D-00C04FC964FF'],
  ['nchar(4)', `ef 0800 ${LATIN1}`, sized(utf16('ab  '), 2), 'ab  '],
  ['nvarchar(4)', `e7 0800 ${LATIN1}`, sized(utf16('\ufeff🧺'), 2), '\ufeff🧺'],
  ['nvarchar(4)', `e7 0800 ${LATIN1}`, hex('0000'), ''],
  ['nvarchar(4)', `e7 0800 ${LATIN1}`, hex('ffff'), null],
  ['nvarchar(max)', TEXT, chunked(utf16(LONG), 999), LONG],
  ['nvarchar(max)', TEXT, chunked(utf16('')), ''],
  ['nvarchar(max)', TEXT, littleEndian(-1, 8), null],
  ['varchar(4)', `a7 0400 ${LATIN1}`, hex('0300 80 e9 81'), '€é\u0081'],
  ['varchar(4)', `a7 0400 ${CYRILLIC}`, hex('0200 e4 e0'), 'да'],
  ['varchar(9)', `a7 0900 ${UTF8}`, sized(Buffer.from('\ufeff東京'), 2), '\ufeff東京'],
  ['text', `23 ffffff7f ${LATIN1} 00`, pointed(hex('e9')), 'é'],
  ['ntext', `63 feffff7f ${LATIN1} 00`, hex('00'), null],
  ['image', '22 ffffff7f 00', pointed(hex('')), Uint8Array.of()],
  ['xml', 'f1 00', chunked(utf16('<a/>')), '<a/>'],
  ['timestamp', 'ad 0800', hex('0800 00000000000007d1'), Uint8Array.of(0, 0, 0, 0, 0, 0, 7, 0xd1)],
  ['varbinary(max)', 'a5 ffff', chunked(hex('00ff01'), 2), Uint8Array.of(0, 255, 1)],
  [
    'sql_variant',
    '62 491f0000',
    sized(join(hex('6c 02 14 01 01'), littleEndian(90071992547409935n, 16)), 4),
    '9007199254740993.5',
  ],
  ['sql_variant', '62 491f0000', sized(hex(`a7 07 ${CYRILLIC} 0400 e4e0`), 4), 'да'],
  ['sql_variant', '62 491f0000', hex('00000000'), null],
];

function serveValues(list: typeof VALUES, packetBytes?: number) {
  const cells = row(...list.map(([, , cell]) => cell));
  return startServer(
    (call) => {
      if (isDescribe(call)) return described(...list.map(([type], at) => [`c${at}`, type] as const));
      if (!/stock/.test(call.sql)) return undefined;
      return [columns(...list.map(([, info], at) => [`c${at}`, info] as const)), cells, cells, done()];
    },
    { packetBytes },
  );
}

const expected = VALUES.map(([, , , value]) => value);
const plainly = (rows: object[]) =>
  rows.map((each) =>
    Object.values(each).map((value: unknown) => (value instanceof Uint8Array ? Uint8Array.from(value) : value)),
  );

describe('values', () => {
  it.each([4088, 7])(
    'arrive exact from an ordered query, sent as it is, in packets of %i bytes',
    async (packetBytes) => {
      const server = await serveValues(VALUES, packetBytes);
      const sql = 'SELECT * FROM stock ORDER BY c8 DESC';
      expect(plainly(await database(server.url).fetch(sql))).toEqual([expected, expected]);
      expect(server.calls.at(-1)!.sql).toBe(sql);
    },
  );

  it('arrive exact from a procedure', async () => {
    const { statements } = await open((await serveValues(VALUES)).url);
    const results = await collect(statements.run('EXEC stock', []));
    expect(plainly(results.flatMap((result) => toRows(result.columns, result.batch)))).toEqual([expected, expected]);
  });

  it("are read alike by tedious's own parser, which shows that the script is true to the protocol", async () => {
    const list = VALUES.filter(([type]) => /int|bit|date|time\(|unique|^n|xml|money|decimal/.test(type));
    const reader = await connect(parseConnection((await serveValues(list)).url));
    const [cells] = await reader.read('stock').finally(() => reader.close());
    const trimmed = (value: unknown) =>
      String(value)
        .replace(/(:\d\d\.\d*?)0*$/, '$1')
        .replace(/\.$/, '');
    expect(cells!.map(trimmed)).toEqual(list.map(([, , , value]) => trimmed(value)));
  });

  it('gives decimal(38,18) its Arrow type', async () => {
    const server = await serveValues(VALUES.filter(([type]) => type.endsWith('(38,18)')));
    const basket = await database(server.url).split('SELECT * FROM stock', { strategy: 'stream' });
    expect(basket.schema.map(({ type }) => type)).toEqual(['decimal(38,18)', 'decimal(38,18)']);
  });

  it('reads a row whose NULLs are a bitmap', async () => {
    const list = Array.from({ length: 9 }, (_, at) => [`c${at}`, INT] as const);
    const server = await startServer(({ sql }) =>
      sql === 'sparse' ? [columns(...list), hex('d2 7d01'), int(1), int(7), done()] : undefined,
    );
    const [result] = await collect((await open(server.url)).statements.run('sparse', []));
    expect(plainly(toRows(result!.columns, result!.batch))).toEqual([[null, 1, null, null, null, null, null, 7, null]]);
  });

  it.each([
    ['nvarchar(4)', `e7 0800 ${LATIN1}`, hex('0200 3dd8')],
    ['varchar(4)', `a7 0400 ${UTF8}`, hex('0100 ff')],
  ])('refuses %s that is not text, rather than change it', async (type, info, cell) => {
    const server = await serveValues([[type, info, cell, null]]);
    await expect(database(server.url).fetch('SELECT * FROM stock')).rejects.toMatchObject({
      code: 'VALUE_UNREPRESENTABLE',
    });
  });
});

describe('a bound parameter', () => {
  const bound: [Parameter, string, Buffer | string | null][] = [
    [{ type: 'int64', text: '9007199254740993' }, 'bigint', littleEndian(9007199254740993n, 8)],
    [{ type: 'uint64', text: '18446744073709551615' }, 'decimal(20, 0)', decimal(2n ** 64n - 1n).subarray(1)],
    [{ type: 'decimal', text: '-0.0000000000000000000001' }, 'decimal(22, 22)', decimal(-1n).subarray(1)],
    [{ type: 'float64', text: '-0' }, 'float', hex('0000000000000080')],
    [{ type: 'date', text: '1600-02-29' }, 'date', day('1600-02-29')],
    [{ type: 'time_ns', text: '00:00:01.0000001' }, 'time(7)', littleEndian(10_000_001, 5)],
    [
      { type: 'timestamptz', text: '1969-12-31T00:00:00.000001Z' },
      'datetimeoffset(6)',
      join(littleEndian(1, 5), day('1969-12-31'), hex('0000')),
    ],
    [{ type: 'timestamp', text: null }, 'datetime2(6)', null],
    [{ type: 'text', text: "'; DROP TABLE t --" }, 'nvarchar(4000)', "'; DROP TABLE t --"],
    [{ type: 'text', text: LONG }, 'nvarchar(max)', LONG],
    [{ type: 'bytes', text: '00ff' }, 'varbinary(8000)', hex('00ff')],
  ];

  it('is sent in its own type, with every digit', async () => {
    const server = await startServer(() => undefined);
    await collect(
      (await open(server.url)).statements.run(
        'EXEC note',
        bound.map(([parameter]) => parameter),
      ),
    );
    expect(server.calls.at(-1)).toMatchObject({
      declarations: bound.map(([, type], at) => `@p${at + 1} ${type}`).join(', '),
      parameters: bound.map(([, , sent]) => sent),
    });
  });

  it.each<Parameter>([
    { type: 'timestamp_ns', text: '2031-02-03T04:05:06.700100001' },
    { type: 'date', text: '+010000-01-01' },
    { type: 'float64', text: 'NaN' },
    { type: 'float64', text: '5e-324' },
    { type: 'decimal', text: '1'.repeat(39) },
  ])('is refused where the server would change it: $text', async (parameter) => {
    const executor = await open((await startServer(() => undefined)).url);
    await expect(collect(executor.statements.run('EXEC note', [parameter]))).rejects.toMatchObject({
      code: 'VALUE_UNREPRESENTABLE',
    });
    expect(() => executor.syntax.literal(parameter)).toThrow('cannot hold');
    expect(executor.usable()).toBe(true);
  });
});
