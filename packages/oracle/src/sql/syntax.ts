import {
  DOUBLE_QUOTED,
  enclose,
  keepAsValue,
  plainDecimal,
  QueryBasketError,
  SINGLE_QUOTED,
  standardSyntax,
  wallClockText,
  withOwnType,
  type Lexicon,
  type Parameter,
  type PlainParameter,
  type Syntax,
} from '@querybasket/core/dialect-kit';
import { classifyType, toStorableText } from './parameters.js';
import type { Server } from '../connect/server.js';

const ALTERNATIVE_QUOTED = /[nN]?[qQ]'(?:\[[^]*?\]'|\{[^]*?\}'|\([^]*?\)'|<[^]*?>'|([^\s[{(<])[^]*?\1')/y;

export const lexicon: Lexicon = {
  strings: [ALTERNATIVE_QUOTED, new RegExp(`[nN]?${SINGLE_QUOTED.source}`, 'y')],
  quotedNames: [DOUBLE_QUOTED],
  lineComment: /--[^\n]*/y,
  nestedComments: false,
  placeholder: /:\d+/y,
  nameCase: 'upper',
};

export function quoteName(name: string): string {
  if (/^[^"\0]+$/.test(name)) return `"${name}"`;
  throw new QueryBasketError('INVALID_INPUT', `Oracle cannot have the name ${JSON.stringify(name)}.`, {
    remedy: 'Use a name that is not empty, and has no double quotation mark or NUL in it.',
  });
}

export function quoteText(text: string): string {
  return enclose(text, "'");
}

/** An NVARCHAR2 in ASCII, as a statement is converted to the database's character set before it is read. */
export function quoteNationalText(text: string): string {
  const escaped = text.replace(/[^ -[\]-~]/g, (unit) => `\\${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `UNISTR(${quoteText(escaped)})`;
}

/** The standard's literals read the same under every NLS setting. */
export function timestampLiteral(iso: string): string {
  return `TIMESTAMP ${quoteText(iso.replace('T', ' ').replace('Z', ' +00:00'))}`;
}

function floatLiteral(text: string, single: boolean): string {
  const type = single ? 'BINARY_FLOAT' : 'BINARY_DOUBLE';
  if (text === 'NaN') return `${type}_NAN`;
  return text.endsWith('Infinity') ? text.replace('Infinity', `${type}_INFINITY`) : text + (single ? 'f' : 'd');
}

function literal(parameter: Parameter, unicode: boolean): string {
  const text = toStorableText(parameter);
  if (text === null) return 'NULL';
  switch (classifyType(parameter.type)) {
    case 'number':
      return text;
    case 'float':
      return floatLiteral(text, parameter.type === 'float32');
    case 'bytes':
      return `HEXTORAW(${quoteText(text)})`;
    case 'date':
      return `DATE ${quoteText(text)}`;
    case 'timestamp':
    case 'timestamptz':
      return timestampLiteral(text);
    case 'text':
      return unicode || !/[\u0080-\uffff]/.test(text) ? quoteText(text) : quoteNationalText(text);
  }
}

/** oracledb binds a number as a NUMBER, a Date as a TIMESTAMP on its process's clock, and a string as a VARCHAR2. */
function plainLiteral(parameter: PlainParameter, unicode: boolean): string {
  const { plain, text } = parameter;
  if (plain === 'Date') return literal({ type: 'timestamp', text: wallClockText(parameter) }, unicode);
  if (plain === 'number' && /\d/.test(text!)) return literal({ type: 'decimal', text: plainDecimal(text!)! }, unicode);
  const own = literal(withOwnType(parameter), unicode);
  // A quoted literal is a CHAR, which is compared as if padded with blanks.
  return plain === 'string' ? `SUBSTR(${own}, 1)` : own;
}

/** ROWNUM counts rows as they pass the filter, so the lower limit must be tested a level further out. */
const sliceByRownum: Syntax['slice'] = (select, { offset, limit }, outputs) => {
  const upTo = limit === undefined ? '' : ` WHERE ROWNUM <= ${offset + limit}`;
  const numbered = `SELECT qb_ordered.*, ROWNUM AS qb_position FROM (${select}) qb_ordered${upTo}`;
  return `SELECT ${outputs.join(', ')} FROM (${numbered}) WHERE qb_position > ${offset} ORDER BY qb_position`;
};

export function createSyntax(server: Pick<Server, 'from12c' | 'unicode'>): Omit<Syntax, 'compare'> {
  return {
    lexicon,
    quoteName,
    literal: (parameter) => literal(parameter, server.unicode),
    plainLiteral: (parameter, place) => keepAsValue(plainLiteral(parameter, server.unicode), place),
    nullsSortLow: false,
    rowComparison: false,
    derivedColumnList: false,
    remainder: standardSyntax.remainder,
    slice: server.from12c ? standardSyntax.slice : sliceByRownum,
    placeholder: (position) => `:${position}`,
    maxParameters: 32_767,
    lateral: server.from12c ? 'CROSS APPLY' : undefined,
    fromNothing: ' FROM dual',
  };
}
