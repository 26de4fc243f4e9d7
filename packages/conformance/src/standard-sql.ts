import type { Vocabulary } from './subject.js';

/** The commonest spellings and types, for a vocabulary to spread and then override. */
export const standardSql: Vocabulary = {
  integer: 'integer',
  text: 'varchar(200)',
  kinds: [
    { type: 'integer', family: 'text', edges: ['-2147483647', '2147483647'], nth: String },
    { type: 'bigint', family: 'text', edges: ['-9007199254740993'], nth: (n) => String(2n ** 53n + BigInt(n)) },
    { type: 'decimal(9,2)', family: 'decimal', edges: ['-0.25', '9999999.75'], nth: (n) => `${n}.5` },
    { type: 'varchar(20)', family: 'text', edges: ["'it''s'", "'東京'", "'10'", "'9'"], nth: (n) => `'k${n}'` },
  ],
  unrepeatable: ['CURRENT_TIMESTAMP'],
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  marksInNames: '"`]',
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
  index: (name, table, columns) => `CREATE INDEX ${name} ON ${table} (${columns})`,
  slice: (select, limit, offset) => `${select} LIMIT ${limit} OFFSET ${offset}`,
};
