import { parseLayout, type JoinRules } from '@querybasket/core/dialect-kit';
import { quoteName } from './syntax.js';

/** A float holds 15 digits exactly. */
const FLOAT_DIGITS = 15;
const GLOB: Record<string, string> = { '%': '*', _: '?' };

export const joinRules: JoinRules = {
  exact: (sql) => `(${sql} COLLATE BINARY)`,
  collate: (sql, { collation }) => `(${sql} COLLATE ${quoteName(collation!.name)})`,
  after: () => null,
  exactLike: (sql, pattern, literal) =>
    `${sql} GLOB ${literal(pattern.replace(/[%_*?[]/g, (mark) => GLOB[mark] ?? `[${mark}]`))}`,
  decimals: false,
  narrowsQuoted: false,
  float: (sql) => `CAST(${sql} AS REAL)`,
  onlyCarries: (type) => /^(decimal|time|uint)/.test(type),
  comparable: (sql, type) =>
    type.startsWith('decimal(') && parseLayout(type).precision <= FLOAT_DIGITS ? `CAST(${sql} AS REAL)` : undefined,
  keepsAsText: (type) => /^(decimal|date|time|list)/.test(type),
  guesses: ({ native }) => !/INT|CHAR|CLOB|TEXT|BLOB|REAL|FLOA|DOUB/.test(native),
  isText: (sql) => `typeof(${sql}) = 'text'`,
  isNotInteger: (sql) => `typeof(${sql}) NOT IN ('integer', 'null')`,
  privateSchema: 'temp',
  tableVersion: (literal) =>
    `SELECT CAST(rowid AS TEXT) FROM sqlite_schema WHERE type = 'table' AND name = ${literal} COLLATE NOCASE`,
};
