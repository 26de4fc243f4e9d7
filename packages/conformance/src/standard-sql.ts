import type { Vocabulary } from './subject.js';

/** The commonest spellings, for a vocabulary to spread and then override. */
export const standardSql: Omit<Vocabulary, 'kinds' | 'unrepeatable'> = {
  integer: 'integer',
  text: 'varchar(200)',
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  marksInNames: '"`]',
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
  index: (name, table, columns) => `CREATE INDEX ${name} ON ${table} (${columns})`,
  slice: (select, limit, offset) => `${select} LIMIT ${limit} OFFSET ${offset}`,
};
