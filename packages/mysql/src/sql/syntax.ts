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
import { checkedTime, epochText, finiteFloat, localText } from './parameters.js';
import type { Server } from '../connect/server.js';

const BACK_QUOTED = /`[^`]*(?:``[^`]*)*`(?!`)/y;
const ESCAPED_SINGLE = /'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'(?!')/y;
const ESCAPED_DOUBLE = /"[^"\\]*(?:(?:\\[^]|"")[^"\\]*)*"(?!")/y;
const BRACKETED = /\[[^\]]*(?:\]\][^\]]*)*\](?!\])/y;
/** No SQL mode or character set reads these another way. */
const PLAIN_TEXT = /^[ -[\]-~]+$/;
const PRINTABLE_TEXT = /^[ -[\]-~\u00a0-\u{10ffff}]+$/u;

export const ALL_ROWS = '18446744073709551615';

export function createLexicon(sqlModes: readonly string[], codeComment: Lexicon['codeComment']): Lexicon {
  const escapes = !sqlModes.includes('NO_BACKSLASH_ESCAPES');
  const ansi = sqlModes.includes('ANSI_QUOTES');
  const [single, double] = escapes ? [ESCAPED_SINGLE, ESCAPED_DOUBLE] : [SINGLE_QUOTED, DOUBLE_QUOTED];
  return {
    strings: ansi ? [single] : [single, double],
    quotedNames: [BACK_QUOTED, ...(ansi ? [DOUBLE_QUOTED] : []), ...(sqlModes.includes('MSSQL') ? [BRACKETED] : [])],
    // Two dashes open a comment only before a space or a control character.
    lineComment: /(?:#|--(?![!-~\u0080-\uffff]))[^\n]*/y,
    nestedComments: false,
    codeComment,
    placeholder: /\?/y,
    nameCase: 'ignored',
  };
}

export function quoteName(name: string): string {
  if (!name.includes('\0')) return enclose(name, '`');
  throw new QueryBasketError('INVALID_INPUT', 'A name cannot hold the NUL character.', { remedy: 'Remove it.' });
}

/** The same under any SQL mode and character set, and it gives way to a column's collation. */
export function quoteText(text: string): string {
  if (PLAIN_TEXT.test(text)) return enclose(text, "'");
  return PRINTABLE_TEXT.test(text)
    ? `_utf8mb4${enclose(text, "'")}`
    : `_utf8mb4 X'${Buffer.from(text).toString('hex')}'`;
}

/** Text by its bytes in a character set, so that no conversion can change it. */
export function quoteEncoded(bytes: Buffer, charset: string): string {
  const text = bytes.toString('latin1');
  return PLAIN_TEXT.test(text) ? `_${charset}${enclose(text, "'")}` : `_${charset} X'${bytes.toString('hex')}'`;
}

/** `zoneOffset` is the session's, and is used only for a point in time that FROM_UNIXTIME cannot take. */
export function writeLiteral({ type, text }: Parameter, zoneOffset: number | undefined): string {
  if (text === null) return 'NULL';
  if (type === 'text' || type === 'json') return quoteText(text);
  if (type === 'bytes') return `_binary X'${text}'`;
  if (type === 'bool') return text.toUpperCase();
  // Without an exponent it would be a decimal.
  if (type.startsWith('float')) return (text === '-0' ? '-' : '') + finiteFloat(type, text).toExponential();
  if (type.startsWith('timestamptz')) {
    const epoch = epochText(text);
    return epoch ? `FROM_UNIXTIME(${epoch})` : `TIMESTAMP'${localText(text, zoneOffset)}'`;
  }
  if (type.startsWith('timestamp')) return `TIMESTAMP'${checkedTime(text)}'`;
  if (type.startsWith('time')) return `TIME'${checkedTime(text)}'`;
  return type === 'date' ? `DATE'${checkedTime(text)}'` : checkedDecimal(text);
}

/** The server would round a longer one, or read it as a float. */
export function checkedDecimal(text: string): string {
  const [, whole, fraction = ''] = /^-?(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole && whole.replace(/^0$/, '').length + fraction.length <= 65) return text;
  throw unrepresentable('A decimal is not a number of at most 65 digits.', 'Round it first, or pass it as text.');
}

/** Its `compare` treats no column as sortable. The executor replaces it with one that knows collations. */
export function createSyntax({ flavour, sqlModes, zoneOffset }: Server): Syntax {
  return {
    compare: () => ({ sortable: false }),
    lexicon: createLexicon(sqlModes, flavour.codeComment),
    quoteName,
    literal: (parameter) => writeLiteral(parameter, zoneOffset),
    nullsSortLow: true,
    rowComparison: false,
    derivedColumnList: flavour.derivedColumnList,
    remainder: (dividend, divisor) => `(${dividend} MOD ${divisor})`,
    slice: (select, { offset, limit }) => `${select} LIMIT ${limit ?? ALL_ROWS} OFFSET ${offset}`,
    placeholder: () => '?',
    maxParameters: 65_535,
    lateral: flavour.lateral,
  };
}
