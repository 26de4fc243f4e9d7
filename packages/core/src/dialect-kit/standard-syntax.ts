import type { KeyCodec, Syntax } from '../contracts/syntax.js';
import type { Parameter } from '../contracts/values.js';
import { keepAsValue } from '../sql/parameters.js';
import { DOUBLE_QUOTED, enclose, SINGLE_QUOTED } from '../sql/quote.js';
import { withOwnType } from '../values/index.js';

const EXACT_NUMBER = /^(u?int\d+|decimal\(.*)$/;
const DIGITS = /^-?\d*\.?\d+$/;
const CASTS: Readonly<Record<string, string>> = {
  float32: 'REAL',
  float64: 'DOUBLE PRECISION',
  date: 'DATE',
  time: 'TIME',
  timestamp: 'TIMESTAMP',
  timestamptz: 'TIMESTAMP WITH TIME ZONE',
};

const exactNumbers: KeyCodec = {
  toText: (expression) => `CAST(${expression} AS VARCHAR(48))`,
  literal: (text) => (DIGITS.test(text) ? text : undefined),
};

function literal({ type, text }: Parameter): string {
  if (text === null) return 'NULL';
  if (type === 'bool' || EXACT_NUMBER.test(type) || type === 'decimal') return text;
  if (type === 'bytes') return `X'${text}'`;
  return type in CASTS ? `CAST(${enclose(text, "'")} AS ${CASTS[type]})` : enclose(text, "'");
}

/**
 * Standard SQL, with integers and decimals as keys. Spread it, and override what your engine spells differently. Check
 * `nullsSortLow`, and `lexicon` and `literal` if a backslash escapes in its strings.
 */
export const standardSyntax: Syntax = {
  lexicon: {
    strings: [SINGLE_QUOTED],
    quotedNames: [DOUBLE_QUOTED],
    lineComment: /--[^\n\r]*/y,
    nestedComments: true,
    placeholder: /\?/y,
    // Right for any engine, unless a query has two names that differ only in case.
    nameCase: 'ignored',
  },
  quoteName: (name) => enclose(name, '"'),
  literal,
  plainLiteral: (parameter, place) => keepAsValue(literal(withOwnType(parameter)), place),
  compare: ({ type }) => (EXACT_NUMBER.test(type) ? { sortable: true, key: exactNumbers } : { sortable: false }),
  nullsSortLow: false,
  rowComparison: false,
  derivedColumnList: true,
  remainder: (dividend, divisor) => `MOD(${dividend}, ${divisor})`,
  slice: (select, { offset, limit }) =>
    `${select} OFFSET ${offset} ROWS${limit === undefined ? '' : ` FETCH NEXT ${limit} ROWS ONLY`}`,
  placeholder: () => '?',
  maxParameters: 999,
};
