import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { inlineParameters, outlineQuery, tokenise, wrap } from '@querybasket/core/dialect-kit';
import { LIMITS, toStatement, uniqueNames } from '@querybasket/core/engine';
import { lexicon, syntax } from './lexicon.js';

const shape = (sql) => outlineQuery(sql, lexicon);
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const inline = (sql, params) => inlineParameters(toStatement({ sql, params }), syntax);

describe('the tokeniser', () => {
  it('sees nothing inside strings, names and comments', () => {
    const tokens = tokenise(`a ';)' "b;"" (" /* ; /* ' */ ) */ -- ';\n.5`, lexicon);
    expect(tokens.map(({ text }) => text)).toEqual(['a', "';)'", '"b;"" ("', '.5']);
  });

  it.each([
    ["SELECT 'a''", /quote that is never closed, on line 1/],
    ['SELECT\n"a', /quote that is never closed, on line 2/],
    ['SELECT /* /* */ 1', /comment that is never closed/],
    ['SELECT\n\n(1 + (2)', /bracket that is never closed, on line 3/],
    ['SELECT 1) q, (SELECT 2', /never opened/],
  ])('names the fault in %j', (sql, message) => {
    expect(() => tokenise(sql, lexicon)).toThrow(failure('INVALID_QUERY', message));
  });

  it('takes SQL up to its limits, and refuses more', () => {
    const nested = (depth) => `SELECT ${'('.repeat(depth)}1${')'.repeat(depth)}`;
    expect(shape(nested(LIMITS.sqlNesting)).text).toBe(nested(LIMITS.sqlNesting));
    expect(() => shape(nested(LIMITS.sqlNesting + 1))).toThrow(failure('LIMIT_EXCEEDED', /nests/));
    expect(shape(`SELECT '${'x'.repeat(LIMITS.sqlCharacters - 9)}'`).order).toEqual([]);
    expect(shape(`SELECT a FROM t WHERE a IN (${'1,'.repeat(300_000)}1)`).scan.table).toEqual(['t']);
    expect(() => shape(' '.repeat(LIMITS.sqlCharacters + 1))).toThrow(failure('LIMIT_EXCEEDED', /longer/));
  });

  it('outlines any text or refuses it by name', () => {
    const pieces = `SELECT FROM WHERE WITH AS ORDER BY GROUP LIMIT UNION DISTINCT DESC NULLS OPTION t a . , * ( ) ; ' " -- /* */ /*! :x ? 1 é \n`;
    const text = fc
      .array(fc.constantFrom(...pieces.split(' ')), { maxLength: 14 })
      .map((parts) => `SELECT ${parts.join(' ')}`);
    let outlined = 0;
    fc.assert(
      fc.property(text, (sql) => {
        try {
          expect(sql).toContain(shape(sql).text);
          outlined++;
        } catch (error) {
          expect(error.code).toBe('INVALID_QUERY');
        }
      }),
      { seed: 1, numRuns: 5_000 },
    );
    expect(outlined).toBeGreaterThan(500);
  });
});

describe('a long IN list', () => {
  const list = (item) => Array.from({ length: 10_000 }, (_, at) => item(at)).join(', ');

  it.each([
    ['integers', (at) => at - 50],
    ['decimals', (at) => `${at}.25`],
    ['hex strings', (at) => `'${at.toString(16)}-0a'`],
  ])('of %s takes few tokens, which hold all of its text', (_, item) => {
    const sql = `SELECT * FROM t WHERE id IN (${list(item)}) ORDER BY id`;
    const tokens = tokenise(sql, lexicon);
    expect(tokens.length).toBeLessThan(150);
    expect(
      tokens
        .map(({ text }) => text)
        .join('')
        .replaceAll(' ', ''),
    ).toBe(sql.replaceAll(' ', ''));
    expect(shape(sql).order).toMatchObject([{ expression: 'id' }]);
    expect(tokenise(sql, lexicon, { everyLiteral: true }).length).toBeGreaterThan(20_000);
  });

  it.each([':id', 'random()', "'now'", '(SELECT 1 LIMIT 1)', '1e5', "'a''b'", '--1\n2', '1; DELETE FROM t'])(
    'hides no %j, wherever it stands',
    (odd) => {
      for (const place of [0, 254, 255, 256, 5_000]) {
        const sql = `SELECT 1 WHERE id IN (${list((at) => (at === place ? odd : at))})`;
        const notPlain = (options) =>
          tokenise(sql, lexicon, options).filter(({ kind, text }) => kind !== 'literals' && !/^(\d+|,)$/.test(text));
        expect(notPlain({})).toEqual(notPlain({ everyLiteral: true }));
      }
    },
  );

  it('leaves the items of a select list apart', () => {
    expect(shape(`SELECT ${list((at) => at)} FROM t`).select.items).toHaveLength(10_000);
  });
});

describe('one query', () => {
  it.each([
    ['', /empty/],
    [' ; -- nothing', /empty/],
    ['SELECT 1; SELECT 2', /several/],
    ['SELECT 1 SELECT 2', /several/],
    ['SELECT 1 /*! ; DELETE FROM t */', /several/],
    ["SELECT 1 /*!999999 ' */ INTO OUTFILE x -- ' */", /ends inside/],
    ['SELECT\u00a0id FROM t', /no-break.* line 1/],
    ['SELECT id FROM t\nWHERE\u3000id > 1', /special space.* line 2/],
    ['SELECT * FROM t\n\u00a0\u00a0LEFT JOIN u USING (id)', /no-break.* line 2/],
    ['-- ids\rSELECT id FROM t', /carriage return.* line 2/],
    ['SELECT id\rFROM t -- one tenant\rWHERE tenant = 1\n', /carriage return.* line 3/],
    ['SELECT 1 EXEC evil', /EXEC/],
    ['delete from t', /begins with delete/],
    ['WITH a AS (SELECT 1) DELETE FROM t', /begins with DELETE/],
    ['WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a', /begins with INSERT/],
    ['WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone', /DELETE/],
    ['SELECT * INTO copy FROM t', /INTO/],
    ['SELECT * FROM (SELECT * FROM t FOR UPDATE) q', /locking/],
  ])('refuses %j', (sql, message) => {
    expect(() => shape(sql)).toThrow(failure('INVALID_QUERY', message));
  });

  it.each([
    'VALUES (1)',
    `SELECT "a\u00a0b", '\u00a0\r' /* one\rtwo */\r-- a\u00a0note\r\nFROM t`,
    '(SELECT 1) UNION ALL (SELECT 2)',
    'SELECT t.into, 1 AS update, count(merge) FROM t',
    'WITH replace AS (SELECT 1) SELECT * FROM replace',
    'WITH RECURSIVE a (n) AS NOT MATERIALIZED (SELECT 1), b AS (SELECT 2) (SELECT * FROM a)',
  ])('takes %j', (sql) => {
    expect(shape(`-- why\n${sql} ; ; -- end`).text).toBe(sql);
    expect(shape(`\ufeff${sql};\u00a0`).text).toBe(sql);
  });
});

describe('the shape of a query', () => {
  it('parts the WITH clause, body, order and trailer', () => {
    const found = shape(
      `WITH c AS (SELECT ')' ORDER BY 1) SELECT a FROM c ORDER BY f(a, 1) DESC NULLS LAST, 1 OPTION (x)`,
    );
    expect(found).toMatchObject({ body: 'SELECT a FROM c', trailer: 'OPTION (x)', scan: undefined });
    expect(found.order).toMatchObject([
      { expression: 'f(a, 1)', descending: true, nulls: 'LAST' },
      { expression: '1', descending: false },
    ]);
    const wrapped = wrap(found, syntax, ['a'], ['f(a, 1)']);
    expect(wrapped.statement(`SELECT * FROM ${wrapped.from}`)).toBe(
      `WITH c AS (SELECT ')' ORDER BY 1), qb_source ("a", "qb_column_2") AS (SELECT a, f(a, 1) AS qb_added_1 FROM c) SELECT * FROM qb_source OPTION (x)`,
    );
  });

  it('finds a scan of one table', () => {
    expect(shape('SELECT a IS DISTINCT FROM b FROM S."My T" AS x WHERE a OR b -- end').scan).toEqual({
      table: ['s', 'My T'],
      from: 'S."My T" AS x',
      qualifier: 'x',
      where: 'a OR b',
    });
  });

  it.each([
    'SELECT * FROM a, b',
    'SELECT * FROM a JOIN b ON true',
    'SELECT * FROM ONLY a',
    'SELECT * FROM a x (b, c)',
    'SELECT * FROM f(1)',
    'SELECT count(*) FROM a',
    'SELECT DISTINCT x FROM a',
    'SELECT SQL_BIG_RESULT DISTINCT x FROM a',
    'SELECT * FROM a LIMIT 3',
    'SELECT row_number() OVER () FROM a',
    'SELECT * FROM a WHERE x UNION ALL SELECT * FROM a',
  ])('finds none in %j', (sql) => {
    expect(shape(sql).scan).toBeUndefined();
  });

  it.each([
    'SELECT * FROM (SELECT * FROM a LIMIT 3) q',
    'SELECT TOP 3 * FROM a',
    'SELECT * FROM a FETCH FIRST 3 ROWS ONLY',
    'SELECT * FROM a WHERE ROWNUM < 3',
    'SELECT DISTINCT ON (x) * FROM a',
    'SELECT @n := @n + 1 FROM a',
    'SELECT * FROM a TABLESAMPLE SYSTEM (1)',
  ])('cannot repeat %j', (sql) => {
    expect(shape(sql).unrepeatable).toBeTruthy();
  });

  it('does not take columns for clauses', () => {
    expect(shape('SELECT top, offset, a.limit FROM a ORDER BY offset DESC')).toMatchObject({
      unrepeatable: undefined,
      order: [{ expression: 'offset' }],
    });
  });
});

describe('parameters', () => {
  it('go by name or by position', () => {
    expect(inline(`SELECT :a, ':a', x::a, l[1:a] -- :b`, { a: "it's" })).toBe(
      `SELECT 'it''s', ':a', x::a, l[1:a] -- :b`,
    );
    expect(inline('SELECT ?, ?', [1, null])).toBe('SELECT 1, NULL');
    expect(inline('SELECT $1, ?', [10, 20])).toBe('SELECT 10, 20');
    expect(inline('SELECT $2, $1', [1, 2n ** 62n])).toBe('SELECT 4611686018427387904, 1');
  });

  it('cannot run together with the text around them', () => {
    expect(inline('SELECT 1-:n, 2', { n: -1 })).toBe('SELECT 1-(-1), 2');
    expect(inline("SELECT E?'x'", ['\\'])).toBe("SELECT E '\\' 'x'");
  });

  it('must have values', () => {
    expect(() => inline('SELECT :day', { dya: 1 })).toThrow(failure('INVALID_OPTION', /:day/));
    expect(() => inline('SELECT :constructor', {})).toThrow(failure('INVALID_OPTION', /:constructor/));
  });
});

it('names repeated and unnamed columns without taking a given name', () => {
  expect(uniqueNames(['id', 'id', '', 'id_2', 'column3'])).toEqual(['id', 'id_3', 'column3_2', 'id_2', 'column3']);
});
