import {
  DOUBLE_QUOTED,
  enclose,
  QueryBasketError,
  SINGLE_QUOTED,
  unrepresentable,
  type Lexicon,
  type Parameter,
  type Syntax,
} from '@querybasket/core/dialect-kit';
import { inputText } from '../values/server-text.js';
import { chooseSqlType } from '../values/types.js';

/** A string goes on after a line break, and keeps its escapes. */
const ESCAPED_BODY = String.raw`'[^'\\]*(?:(?:\\[^]|''|'[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:\s|--[^\n\r]*[\n\r])*')[^'\\]*)*'(?!')`;
const DOLLAR_QUOTED = /\$([A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*|)\$[^]*?\$\1\$/y;

/** Without `standardStrings`, a backslash escapes in every string. */
export function createLexicon(standardStrings: boolean): Lexicon {
  return {
    strings: [new RegExp(`[eE]${standardStrings ? '' : '?'}${ESCAPED_BODY}`, 'y'), SINGLE_QUOTED, DOLLAR_QUOTED],
    quotedNames: [DOUBLE_QUOTED],
    lineComment: /--[^\n\r]*/y,
    nestedComments: true,
    placeholder: /\$\d+/y,
    nameCase: 'lower',
  };
}

export function quoteName(name: string): string {
  return enclose(checkedText(name), '"');
}

/** The same whatever standard_conforming_strings says. */
export function quoteText(text: string): string {
  const quoted = enclose(checkedText(text), "'");
  return text.includes('\\') ? `E${quoted.replaceAll('\\', '\\\\')}` : quoted;
}

export function checkedText(text: string): string {
  if (!text.includes('\0')) return text;
  throw new QueryBasketError('INVALID_INPUT', 'PostgreSQL cannot hold the NUL character in text.', {
    remedy: 'Remove it, or pass the value as bytes.',
  });
}

/** What the server is sent for a parameter. */
export function parameterText({ type, text }: Parameter): string | null {
  if (text === null) return null;
  if (type.endsWith('_ns') && /\.\d{6}0*[1-9]/.test(text)) {
    throw unrepresentable(`PostgreSQL would round ${text} to microseconds.`, 'Round it first, or pass it as text.');
  }
  return checkedText(inputText(type, text));
}

function literal(parameter: Parameter): string {
  const { type } = parameter;
  const text = parameterText(parameter);
  if (type === 'text' || type === 'json') return text === null ? 'NULL' : quoteText(text);
  // A cast to a declared scale would round.
  const sqlType = type.startsWith('decimal') ? 'numeric' : chooseSqlType(type);
  // A bare integer suits any function that takes one, where a bigint would not.
  if (text !== null && /^u?int/.test(type) && /^-?\d+$/.test(text)) return text.startsWith('-') ? `(${text})` : text;
  return `${text === null ? 'NULL' : quoteText(text)}::${sqlType}`;
}

/** All but `compare`, which depends on the types of the engine. */
export function createSyntax(standardStrings: boolean): Omit<Syntax, 'compare'> {
  return {
    lexicon: createLexicon(standardStrings),
    quoteName,
    literal,
    nullsSortLow: false,
    rowComparison: true,
    derivedColumnList: true,
    remainder: (dividend, divisor) => `(${dividend} % ${divisor})`,
    slice: (select, { offset, limit }) => `${select}${limit === undefined ? '' : ` LIMIT ${limit}`} OFFSET ${offset}`,
    placeholder: (position) => `$${position}`,
    maxParameters: 65_535,
    lateral: 'CROSS JOIN LATERAL',
  };
}
