import type { Vocabulary } from './subject.js';

export const FLIGHTS = 123_523;
export const NUMBERS = 1_000;
export const ITEMS = 30;
const INSERT_ROWS = 1_000;

/** Text that ends a literal, starts a comment or looks like a placeholder. Items 1 and up have these labels. */
export const HOSTILE_TEXT = [
  "O'Brien",
  "'; DELETE FROM items; --",
  'back\\slash\\',
  "\\' OR 1=1 -- ",
  '$1 ? :label @p1 $$ $&',
  '/* "a", `b`, [c]',
  'two\nlines\r\n\tand a tab',
  'Ünïcödé 東京 🧺',
] as const;

export function insertStatements(vocabulary: Vocabulary, table: string, rows: readonly string[][]): string[] {
  return Array.from({ length: Math.ceil(rows.length / INSERT_ROWS) }, (_, at) => {
    const some = rows.slice(at * INSERT_ROWS, (at + 1) * INSERT_ROWS);
    return (
      vocabulary.insert?.(table, some) ??
      `INSERT INTO ${table} VALUES (${some.map((row) => row.join(', ')).join('), (')})`
    );
  });
}

export function analyseStatements(vocabulary: Vocabulary, ...tables: string[]): string[] {
  return tables.flatMap((table) => vocabulary.analyse?.(table) ?? []);
}

/** Creates the tables that the fixed queries read. */
export function fixtureStatements(vocabulary: Vocabulary): string[] {
  const { integer, text } = vocabulary;
  const id = `id ${integer} NOT NULL PRIMARY KEY`;
  const numbers = Array.from({ length: NUMBERS }, (_, n) => [n, 1 + ((n * 7) % 12), ((n * 37) % 211) - 60].map(String));
  const items = Array.from({ length: ITEMS }, (_, at) => [
    String(at + 1),
    at % 7 === 3 ? 'NULL' : String(at % 4),
    vocabulary.quoteText(HOSTILE_TEXT[at] ?? `item ${at + 1}`),
  ]);
  return [
    `CREATE TABLE numbers (n ${integer} NOT NULL PRIMARY KEY, mon ${integer}, late ${integer})`,
    ...insertStatements(vocabulary, 'numbers', numbers),
    `CREATE TABLE items (${id}, shelf ${integer}, label ${text})`,
    ...insertStatements(vocabulary, 'items', items),
    `CREATE TABLE flights (mon ${integer}, ${id}, late ${integer})`,
    `INSERT INTO flights SELECT b.mon, a.n * ${NUMBERS} + b.n + 1, b.late - a.n FROM numbers a, numbers b
     WHERE a.n <= ${Math.floor(FLIGHTS / NUMBERS)} AND a.n * ${NUMBERS} + b.n < ${FLIGHTS} ORDER BY 2`,
    `CREATE TABLE keyless_flights (mon ${integer}, late ${integer})`,
    'INSERT INTO keyless_flights SELECT mon, late FROM flights',
    ...analyseStatements(vocabulary, 'numbers', 'items', 'flights', 'keyless_flights'),
  ];
}
