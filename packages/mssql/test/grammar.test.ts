import { fixedQueries, fixtureStatements } from '@querybasket/conformance';
import { inlineParameters, outlineQuery, toParameter, type ParameterValue } from '@querybasket/core/dialect-kit';
import { toStatement } from '@querybasket/core/engine';
import { TYPES } from 'tedious';
import { describe, expect, it } from 'vitest';
import { plainParameters } from '../src/sql/plain-parameters.js';
import { compare } from '../src/sql/comparison.js';
import { lexicon, syntax } from '../src/sql/syntax.js';
import { toColumn } from '../src/values/types.js';
import { CTE, GUID_ORDER, INNER_ORDER } from './cases.js';
import { faultsOf, grammarFaults } from './grammar.js';
import { collect, database, described, isDescribe, startServer } from './scripts.js';
import { standIn } from './stand-in.js';
import { vocabulary } from './subject.js';
import { columns, done, hex, int, INT, row } from './tds.js';

const quietly = { onWarning: () => undefined };
const fixtures = fixtureStatements(vocabulary).filter((sql) => !/flights|STATISTICS/.test(sql));

const accepted = new Set<string>();
function expectAccepted(statements: string[]) {
  for (const sql of statements) {
    if (!accepted.has(sql)) expect(faultsOf(sql), sql).toEqual([]);
    accepted.add(sql);
  }
}

describe('the checks', () => {
  it.each([
    'SELECT * FROM (WITH w AS (SELECT 1 AS a) SELECT a FROM w) q',
    'SELECT * FROM (SELECT a FROM t OPTION (MAXDOP 1)) q',
    'SELECT * FROM (SELECT a FROM t ORDER BY a) q',
    'SELECT * FROM (SELECT a FROM t)',
    'SELECT * FROM (SELECT a + 1 FROM t) q',
    'SELECT * FROM (SELECT t.a, u.a FROM t, u) q',
    'SELECT * FROM (SELECT a, b FROM t) q ([c], [C])',
    'SELECT a FROM t OFFSET 5 ROWS',
    'SELECT a FROM t ORDER BY a FETCH NEXT 5 ROWS ONLY',
    'SELECT a FROM t ORDER BY a OFFSET 0 ROWS FETCH NEXT 0 ROWS ONLY',
    'SELECT TOP 5 a FROM t ORDER BY a OFFSET 5 ROWS',
    'SELECT a FROM t ORDER BY a LIMIT 5',
    'SELECT a FROM t ORDER BY a NULLS LAST',
    'SELECT a FROM t ORDER BY a, b, a DESC',
    'SELECT a FROM t WHERE (a, b) >= (1, 2)',
    'SELECT a FROM t ORDER BY a IS NULL',
    "SELECT a FROM t WHERE a > DATE '2031-01-01'",
  ])('reject the control %s', (sql) => {
    expect(faultsOf(sql)).not.toEqual([]);
  });
});

describe('every statement sent to plan and read', () => {
  const hinted = {
    name: 'OPTION',
    sql: 'WITH w AS (SELECT id FROM items) SELECT id FROM w ORDER BY id OPTION (MAXDOP 1)',
    pages: 'several',
  };
  for (const { name, sql, params, pages } of [...fixedQueries(vocabulary), { params: undefined, ...hinted }]) {
    it(`a query with ${name} is T-SQL`, async () => {
      const server = await startServer(standIn(fixtures));
      const db = database(server.url);
      const baskets = [];
      for (const strategy of ['auto', 'offset'] as const) {
        baskets.push(await db.split({ sql, params }, { ...quietly, splitSize: 7, strategy }));
      }
      if (pages) expect(baskets.map(({ queries }) => queries.length > 1)).toEqual(Array(2).fill(pages === 'several'));
      expectAccepted(baskets.flatMap(({ queries }) => queries.map((query) => outlineQuery(query, lexicon).text)));
      // The first is tedious's own.
      expectAccepted(server.calls.map((call) => call.sql).filter((sent) => !sent.startsWith('set ')));
    });
  }
});

describe('a literal', () => {
  it('for a plain Date is the datetime that tedious sends', () => {
    const plain = { ...syntax, ...plainParameters() };
    for (const ms of [0, 1, 2, 5, 15, 995, 998, 999]) {
      const value = new Date(Date.UTC(2031, 6, 1, 23, 59, 59, ms));
      const [sent] = TYPES.DateTime.generateParameterData({ value }, { useUTC: true });
      const stored = Date.UTC(1900, 0, 1 + sent.readInt32LE(0)) + Math.round(sent.readUInt32LE(4) / 0.3);
      const sql = inlineParameters(toStatement({ sql: 'SELECT @p1', params: [value] }), plain);
      expect(sql).toBe(`SELECT CAST('${new Date(stored).toISOString().slice(0, -1)}' AS datetime)`);
      expect(grammarFaults(sql)).toEqual([]);
    }
  });

  it.each<[ParameterValue, string]>([
    ["it's", "N'it''s'"],
    ['a\\\nb', "(CAST(N'a\\' AS nvarchar(max)) + N'\nb')"],
    [2n ** 53n + 1n, "CAST('9007199254740993' AS bigint)"],
    [0.1, "CAST('0.1' AS float)"],
    [true, "CAST('true' AS bit)"],
    [Uint8Array.of(0, 255), '0x00ff'],
    [{ type: 'decimal', text: '-0.050' }, "CAST('-0.050' AS decimal(3,3))"],
    [new Date(1), "CAST('1970-01-01T00:00:00.001Z' AS datetimeoffset(6))"],
  ])('is written for %s', (value, literal) => {
    expect(syntax.literal(toParameter(value))).toBe(literal);
    expect(grammarFaults(`SELECT ${literal}`)).toEqual([]);
  });

  const collation = { name: 'SQL_Latin1_General_CP1_CI_AS', equality: 'loose' } as const;
  it.each([
    ['datetime', '2031-02-03T04:05:06.003', "CAST('2031-02-03T04:05:06.003' AS datetime)"],
    ['money', '0.0001', "CAST('0.0001' AS money)"],
    ['datetimeoffset(7)', '2031-02-03T04:05:06+05:30', "CAST('2031-02-03T04:05:06+05:30' AS datetimeoffset(7))"],
    ['binary(2)', '00ff', '0x00ff'],
    ['nvarchar(9)', 'a-b', "N'a-b'"],
    ['varchar(9)', 'a-b', "'a-b'"],
    ['varchar(9)', 'é', `CAST(N'é' COLLATE ${collation.name} AS varchar(8000))`],
  ])('that bounds a %s has that type', (native, text, literal) => {
    const comparison = compare({ ...toColumn('k', native), collation });
    const key = comparison.key!;
    expect(key.literal(text)).toBe(literal);
    expect(
      faultsOf(`SELECT ${key.toText('k')} FROM t WHERE k < ${literal} ORDER BY ${comparison.exactOrder!('k').join()}`),
    ).toEqual([]);
  });

  it.each(['float', 'xml', 'ntext', 'udt', 'sql_variant', 'nvarchar(max)'])('never bounds a %s', (native) => {
    expect(compare(toColumn('k', native)).key).toBeUndefined();
  });
});

describe('a second statement with no semicolon', () => {
  it.each([
    'SELECT 1 DELETE FROM t',
    'SELECT 1DELETE FROM t',
    'SELECT 1eDELETE FROM t',
    'SELECT 0x1TRUNCATE TABLE t',
    'SELECT £1DROP TABLE t',
    "SELECT N'a' EXEC('DELETE FROM t')",
    'SELECT [a]] b] FROM t UPDATE t SET a = 1',
    'SELECT 1 /* /* */ */ USE master',
    'SELECT 1 SELECT 2',
    'SELECT 1 DISABLE TRIGGER ALL ON t',
  ])('is refused: %s', (sql) => {
    expect(() => outlineQuery(sql, lexicon)).toThrow(/^The SQL holds/);
  });

  it.each([
    "SELECT [delete], 'DROP', 1e5, 0xDE, $1.5, @@ROWCOUNT FROM t /* /* */ DELETE */",
    "SELECT a FROM t INNER MERGE JOIN u ON a = b OPTION (USE HINT('DISABLE_OPTIMIZER_ROWGOAL'))",
  ])('is not seen in %s', (sql) => {
    expect(() => outlineQuery(sql, lexicon)).not.toThrow();
  });
});

describe('scenarios', () => {
  it.each([CTE, INNER_ORDER])('$name gives its rows from several pages', async ({ setup, query, splitSize, rows }) => {
    const db = database((await startServer(standIn(setup))).url);
    const basket = await db.split(query, { splitSize });
    expect(basket.queries).toHaveLength(2);
    expectAccepted(basket.queries);
    expect((await collect(db.rows(basket, quietly))).map((each) => Object.values(each))).toEqual(rows);
  });

  it("keeps GUID boundaries in the server's order, which is not their text's", async () => {
    const rest = standIn(GUID_ORDER.setup);
    const server = await startServer((call) => {
      if (isDescribe(call)) {
        const items = /^SELECT (.*?) FROM/.exec(call.parameters[0] as string)![1]!.split(', ');
        const guid = ['g', 'uniqueidentifier', 'badge', 'g'] as const;
        return described(...items.map((item) => (/\bn\b/.test(item) ? (['n', 'int', 'badge', 'n'] as const) : guid)));
      }
      if (!call.sql.includes('ROW_NUMBER')) return rest(call);
      const boundary = (n: number, first: string, last: string) =>
        row(int(n), int(n), hex(`10 000000${first} ${'00'.repeat(11)}${last}`));
      return [
        columns(['r', INT], ['s', INT], ['k', '24 10']),
        boundary(2, 'bb', '0b'),
        boundary(3, 'aa', '0c'),
        done(),
      ];
    });
    const { queries, reason } = await database(server.url).split('SELECT n FROM badge ORDER BY badge.[g]', {
      splitSize: 1,
    });
    expect(queries, reason).toHaveLength(3);
    const [b, c] = ['BB000000-0000-0000-0000-00000000000B', 'AA000000-0000-0000-0000-00000000000C'].map(
      (guid) => `CAST('${guid}' AS uniqueidentifier)`,
    );
    expect(queries.map((sql) => /WHERE (.*) ORDER BY/.exec(sql)![1]!.replace(/qb_source\.\S+/g, 'g'))).toEqual([
      `g < ${b}`,
      `g >= ${b} AND g < ${c}`,
      `g >= ${c}`,
    ]);
    expectAccepted(queries);
  });
});
