import { HOSTILE_TEXT } from './fixtures.js';
import type { Vocabulary } from './subject.js';

/** A query over the tables of `fixtureStatements`. */
export interface FixedQuery {
  name: string;
  sql: string;
  params?: Record<string, string | number | bigint | null>;
  /** The same rows in a form that a bare driver takes, where `sql` is not one. */
  plain?: string;
  /** Its order is total. */
  ordered?: boolean;
  /** The result's names, in lower case. */
  columns?: readonly string[];
  /** `several` must split, and `one` must not. Otherwise either is right. */
  pages?: 'several' | 'one';
}

export const KEYED_FLIGHTS = 'SELECT mon, id, late FROM flights';
export const KEYLESS_FLIGHTS = 'SELECT mon, late FROM keyless_flights';

export function fixedQueries(vocabulary: Vocabulary): FixedQuery[] {
  return [...writtenForms(vocabulary), ...ORDERS, ...parameterForms(), ...wholeWork(vocabulary)];
}

function writtenForms(vocabulary: Vocabulary): FixedQuery[] {
  const plain = 'SELECT id, label FROM items';
  const awkward = ['order', 'two words', `a${vocabulary.marksInNames}b`, "it's; -- :x", 'größe', '名前'];
  const aliased = awkward.map((name, at) => `${at === 0 ? 'id' : 'shelf'} AS ${vocabulary.quoteName(name)}`);
  const forms: FixedQuery[] = [
    { name: 'a star', sql: 'SELECT * FROM items', columns: ['id', 'shelf', 'label'] },
    { name: 'comments', sql: "-- it's; first\nSELECT id, /* ; ORDER BY ') */ label FROM items /* end */", plain },
    { name: 'a last line comment', sql: `${plain} -- isn't filtered; no newline follows`, plain },
    { name: 'last semicolons', sql: `${plain} ; ;\n`, plain },
    { name: 'a comment after the semicolon', sql: `${plain}; -- done`, plain },
    { name: 'SQL inside a string', sql: "SELECT id, ') ORDER BY 1; -- :x' AS mark FROM items" },
    { name: 'an OR filter', sql: `${plain} WHERE id < 9 OR shelf = 2 OR shelf IS NULL` },
    { name: 'a subquery', sql: `${plain} WHERE shelf IN (SELECT n FROM numbers WHERE n < 3)` },
    {
      name: 'a CTE',
      sql: "WITH heavy AS (SELECT id, ')' AS mark FROM items WHERE id > 4) SELECT id, mark FROM heavy",
    },
    {
      name: 'CTEs with the short names that a wrapper might take',
      sql: 'WITH q (c1, c2) AS (SELECT id, shelf FROM items), t AS (SELECT c2, c1 FROM q) SELECT c2, c1 FROM t',
    },
    {
      name: 'duplicate names',
      sql: 'SELECT a.id, b.id, a.id FROM items a JOIN items b ON b.id = a.shelf + 1',
      columns: ['id', 'id_2', 'id_3'],
    },
    { name: 'unnamed columns', sql: 'SELECT id, id + 1, id + 1, shelf * 2 FROM items' },
    { name: 'quoted and non-Latin names', sql: `SELECT ${aliased.join(', ')} FROM items`, columns: awkward },
    { name: 'an outer join', sql: 'SELECT b.id, a.label FROM items a LEFT JOIN items b ON b.id = a.shelf' },
  ];
  return [
    ...forms.map((form): FixedQuery => ({ ...form, pages: 'several' })),
    { name: 'UNION ALL', sql: `${plain} UNION ALL ${plain} WHERE id < 9` },
    { name: 'an empty result', sql: `${plain} WHERE id < 0`, columns: ['id', 'label'], pages: 'one' },
  ];
}

const ORDERS = (
  [
    ['a falling key', 'SELECT id, label FROM items ORDER BY id DESC', 'several'],
    ['a position', 'SELECT shelf, id FROM items ORDER BY 1 DESC, 2', 'several'],
    ['an alias that hides a column', 'SELECT 0 - id AS id, label FROM items ORDER BY id'],
    ['a column that an alias hides', 'SELECT 0 - i.id AS id, label FROM items i ORDER BY i.id'],
    ['hidden columns in mixed directions', 'SELECT label FROM items ORDER BY shelf DESC, id'],
    ['an expression', 'SELECT id, shelf FROM items ORDER BY COALESCE(shelf, 2) * 100 - id'],
    ['a CTE', 'WITH w AS (SELECT id, shelf FROM items) SELECT shelf, id FROM w ORDER BY shelf, id DESC'],
    ['a union', 'SELECT id FROM items UNION ALL SELECT 0 - id FROM items ORDER BY 1'],
  ] as const
).map(([name, sql, pages]): FixedQuery => ({ name: `an order by ${name}`, sql, ordered: true, pages }));

function parameterForms(): FixedQuery[] {
  const select = 'SELECT id, label FROM items WHERE';
  return [
    {
      name: 'parameters, one of them twice',
      sql: `${select} id > :low AND id <= :low + :span AND label <> ':low' -- :unset`,
      params: { low: 3, span: 20n },
      plain: `${select} id > 3 AND id <= 23`,
      pages: 'several',
    },
    {
      name: 'a negative parameter after a minus',
      sql: `${select} id > 1-:n AND id < 25`,
      params: { n: -4 },
      plain: `${select} id > 5 AND id < 25`,
      pages: 'several',
    },
    {
      name: 'a NULL parameter',
      sql: `${select} COALESCE(:shelf, shelf) > 0`,
      params: { shelf: null },
      plain: `${select} shelf > 0`,
      pages: 'several',
    },
    ...HOSTILE_TEXT.map((label, at): FixedQuery => ({
      name: `the parameter ${JSON.stringify(label)}`,
      sql: `${select} label = :label OR id > 20`,
      params: { label },
      plain: `${select} id = ${at + 1} OR id > 20`,
      pages: 'several',
    })),
  ];
}

function wholeWork(vocabulary: Vocabulary): FixedQuery[] {
  const forms: FixedQuery[] = [
    { name: 'GROUP BY', sql: 'SELECT late, COUNT(*) AS seen FROM numbers GROUP BY late' },
    { name: 'an aggregate', sql: 'SELECT MAX(id) AS most FROM items' },
    { name: 'DISTINCT', sql: 'SELECT DISTINCT mon FROM numbers' },
    { name: 'a window', sql: 'SELECT id, ROW_NUMBER() OVER (ORDER BY id DESC) AS place FROM items' },
    { name: 'a row limit', sql: vocabulary.slice('SELECT id FROM items ORDER BY id DESC', 17, 2), ordered: true },
  ];
  return forms.map((form) => ({ ...form, pages: 'one' }));
}
