import type { TableName } from '../contracts/catalog.js';
import type { Syntax } from '../contracts/syntax.js';

/** Standard SQL's `'text'`, for a lexicon. */
export const SINGLE_QUOTED = /'[^']*(?:''[^']*)*'(?!')/y;
/** Standard SQL's `"name"`, for a lexicon. */
export const DOUBLE_QUOTED = /"[^"]*(?:""[^"]*)*"(?!")/y;

/** Encloses text, doubling each closing mark in it. */
export function enclose(text: string, open: string, close: string = open): string {
  return open + text.replaceAll(close, close + close) + close;
}

export function quoteTable(syntax: Pick<Syntax, 'quoteName'>, table: TableName): string {
  return table.map((part) => syntax.quoteName(part)).join('.');
}
