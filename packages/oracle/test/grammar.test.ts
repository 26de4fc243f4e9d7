import { fixedQueries, fixtureStatements, standardSql } from '@querybasket/conformance';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { all, Double, field, oraError, texts } from './double.js';
import { faultsOf } from './grammar.js';
import { vocabularyFor } from './subject.js';

const TABLES = { ITEMS: ['ID', 30], NUMBERS: ['N', 1_000], FLIGHTS: ['ID', 123_523] };

/** SQLite stands in for the server where the planner asks for a query's columns, its count or its boundaries. */
const standIn = new Sqlite(':memory:');
standIn.function('TO_CHAR', { varargs: true }, (value) => (value === null ? null : String(value)));
for (const name of ['CHARTOROWID', 'ROWIDTOCHAR']) standIn.function(name, String);
for (const sql of fixtureStatements({
  ...vocabularyFor('19'),
  ...standardSql,
  insert: undefined,
  analyse: undefined,
})) {
  standIn.exec(sql);
}

function askStandIn(sql: string, _binds, call: string) {
  const translated = sql
    .replace(
      /OFFSET (\d+) ROWS(?: FETCH NEXT (\d+) ROWS ONLY)?/,
      (_, skip, take = -1) => `LIMIT ${take} OFFSET ${skip}`,
    )
    .replaceAll('ROWNUM', '1')
    .replace(/"SCOTT"\.| SAMPLE BLOCK \(.*?\)/g, '');
  try {
    const statement = standIn.prepare(translated).raw();
    const fields = statement.columns().map(({ name }) => {
      const label = /^\w+$/.test(name) && !sql.includes(`"${name}"`) ? name.toUpperCase() : name;
      return field(label, /LABEL|MARK|TEXT|CHAR/i.test(name) ? 'VARCHAR' : 'NUMBER');
    });
    return { fields, rows: call === 'parse' ? [] : statement.all() };
  } catch (error) {
    return oraError(900, String(error));
  }
}

function serverOf(version) {
  const ofTable =
    (reply) =>
    (_sql, [, name]) =>
      texts(...(name in TABLES ? [reply(...TABLES[name])] : []));
  return new Double({ version })
    .on(/^(?![^]*( all_|FROM dual))\s*(SELECT|WITH)/, askStandIn)
    .on(/FROM all_objects/, (_sql, binds) =>
      texts(
        ...Object.keys(TABLES)
          .filter((name) => binds.includes(name))
          .map((name) => ['SCOTT', name, 'TABLE', null, null, null]),
      ),
    )
    .on(
      /SELECT num_rows/,
      ofTable((_key, rows) => [String(rows)]),
    )
    .on(
      /FROM all_tab_columns/,
      ofTable((key) => [key]),
    )
    .on(
      /FROM all_indexes/,
      ofTable((key) => ['PK', key, 'UNIQUE', 'Y', null]),
    )
    .on(/iot_type/, texts(['1']));
}

const verdicts = new Map<string, string[]>();

/** Statements that differ only in their numbers are parsed once, as the grammar is slow. */
function expectAccepted(statements: string[], version: string) {
  expect(statements.length).toBeGreaterThan(0);
  for (const sql of statements.filter((each) => !each.startsWith('('))) {
    const form =
      (/ROWNUM|OFFSET|APPLY/.test(sql) ? version : '') +
      sql
        .replace(/\d+/g, '0')
        .replace(/'(item 0|0)'/g, "''")
        .replace(/(, \(:0, :0\))+/, '');
    if (!verdicts.has(form)) verdicts.set(form, faultsOf(sql, version));
    expect(verdicts.get(form), sql).toEqual([]);
  }
}

describe.each(['11.2', '19'])('an independent grammar accepts, for Oracle %s,', (version) => {
  it.each(fixedQueries(vocabularyFor(version)))('all that is sent for $name', async ({ sql, params, pages }) => {
    const server = serverOf(version);
    const db = server.database();
    const queries: string[] = [];
    for (const strategy of ['auto', 'offset'] as const) {
      const basket = await db.split({ sql, params }, { splitSize: 4, strategy, onWarning() {} });
      if (pages) expect(basket.pages.length > 1, basket.reason).toBe(pages === 'several');
      expect(basket.warnings.join()).not.toContain('refused');
      if (basket.pages.length > 1) queries.push(...basket.queries);
    }
    expectAccepted([...queries, ...server.log, ...server.parsed], version);
  });

  it.each(['key', 'physical'] as const)('sampled %s pages, read in a snapshot', async (strategy) => {
    const server = serverOf(version);
    const options = { splitSize: 40_000, strategy, threads: false };
    const pages = await server
      .database()
      .map('SELECT id FROM flights f WHERE late > 140', (page) => all(page.rows()), options);
    const ids = pages.flat().map(({ ID }) => Number(ID));
    expect(pages).toHaveLength(4);
    expect(ids.toSorted((a, b) => a - b)).toEqual(
      standIn.prepare('SELECT id FROM flights WHERE late > 140 ORDER BY id').pluck().all(),
    );
    expect(server.log.join()).toContain('SAMPLE BLOCK (9.7148)');
    expect(server.log.filter((sql) => sql.includes('ENABLE_AT')).length).toBeGreaterThan(1);
    expectAccepted([...server.log, ...server.parsed], version);
  });
});

it('pages by ROWNUM before 12c, with the upper limit inside and the lower outside', async () => {
  const { queries } = await serverOf('11.2')
    .database()
    .split('SELECT shelf FROM items', { splitSize: 10, strategy: 'offset' });
  expect(queries[1]).toMatch(
    /ORDER BY qb_source."SHELF"\) qb_ordered WHERE ROWNUM <= 20\) WHERE qb_position > 10 ORDER BY qb_position$/,
  );
  expect(queries[2]).not.toContain('ROWNUM <=');
});

it.each([
  'SELECT id FROM items ORDER BY id LIMIT 5 OFFSET 10',
  'SELECT * FROM (SELECT id FROM items) AS q',
  'SELECT * FROM (SELECT id FROM items) q (a)',
  'SELECT id FROM items WHERE (shelf, id) >= (1, 2)',
  'WITH q ("ID", "ID") AS (SELECT id, id FROM items) SELECT * FROM q',
  'WITH q AS (WITH r AS (SELECT id FROM items) SELECT * FROM r) SELECT * FROM q',
  'SELECT id FROM items WHERE ROWNUM > 10',
  "SELECT d FROM visit WHERE d >= '2031-11-30'",
  'SELECT id::text FROM items',
  'SELECT TOP 5 id FROM items',
  'SELECT 1',
  'SELECT id FROM items;',
  'SELECT id FROM items ORDER BY id OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY',
  `SELECT id AS "${'x'.repeat(31)}" FROM items`,
  'BEGIN DBMS_FLASHBACK.DISABLE END;',
  'DROP TABLE IF EXISTS items',
])('the control is rejected for 11.2: %s', (sql) => {
  expect(faultsOf(sql, '11.2')).not.toEqual([]);
});
