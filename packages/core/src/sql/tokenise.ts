import type { Lexicon } from '../contracts/syntax.js';
import { QueryBasketError } from '../errors.js';
import { LIMITS } from '../limits.js';

/** `literals` is a stretch of a long IN list: numbers, or strings of hex digits, with the commas between them. */
export type TokenKind =
  'word' | 'quotedName' | 'string' | 'number' | 'literals' | 'placeholder' | 'codeComment' | 'symbol';

export interface Token {
  kind: TokenKind;
  text: string;
  /** A word in upper case, unless it follows `.` or `AS` and so is a name; a symbol as it is; otherwise empty. */
  keyword: string;
  start: number;
  end: number;
  /** Brackets open around it. A bracket has the depth of what is outside it. */
  depth: number;
}

const SPACE = /\s+/y;
const LONE_RETURN = /\r(?!\n)/g;
const SPECIAL_SPACE = /[^\S\t-\r ]/g;
const WORD = /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y;
const NUMBER = /0x[\da-f]+|0[bo]\d+|(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const NAMED_PLACEHOLDER = /:[\p{L}_][\p{L}\p{N}_]*/uy;
const SYMBOL = /::|:=|[^'"]/y;

/** A pasted list of 300,000 ids is read many times over, and a token for each took 700 MB. */
const LITERALS =
  /(?:(?:-?\d+(?:\.\d+)?|'[\da-f-]*')[ \t\r\n]*,[ \t\r\n]*){255}(?:-?\d+(?:\.\d+)?|'[\da-f-]*')(?=[ \t\r\n]*,)/iy;

export interface Tokenising {
  /** Gives a token for each item of a long IN list too. */
  everyLiteral?: boolean;
}

/** The tokens of SQL text, without spaces and comments. */
export function tokenise(sql: string, lexicon: Lexicon, { everyLiteral }: Tokenising = {}): Token[] {
  if (sql.length > LIMITS.sqlCharacters) throw pastLimit(`is longer than ${LIMITS.sqlCharacters} characters`);
  const patterns = listPatterns(lexicon);
  const tokens: Token[] = [];
  let depth = 0;
  /** In an IN list that has had only literals so far, and before its next item. */
  let atItem = false;
  for (let start = skipBlanks(sql, 0, lexicon); start < sql.length;) {
    const listEnd: number | undefined = atItem && !everyLiteral ? matchEnd(LITERALS, sql, start) : undefined;
    const { kind, end } = listEnd ? { kind: 'literals' as const, end: listEnd } : readToken(sql, start, patterns);
    const text = sql.slice(start, end);
    atItem = text === '(' ? tokens.at(-1)?.keyword === 'IN' : text === ',' && tokens.at(-1)?.kind === 'literals';
    if (text === ')' && --depth < 0) throw malformed(sql, start, 'a closing bracket that was never opened');
    tokens.push({ kind, text, keyword: toKeyword(kind, text, tokens.at(-1)), start, end, depth });
    if (text === '(' && ++depth > LIMITS.sqlNesting) throw pastLimit(`nests over ${LIMITS.sqlNesting} brackets`);
    start = skipBlanks(sql, end, lexicon);
  }
  const unclosed = depth > 0 ? tokens.findLast((token) => token.text === '(' && token.depth < depth) : undefined;
  if (unclosed) throw malformed(sql, unclosed.start, 'a bracket that is never closed');
  return tokens;
}

/** The tokens of what a person wrote. It refuses text that the engine would not read as an editor shows it. */
export function tokeniseAsShown(sql: string, lexicon: Lexicon, options?: Tokenising): Token[] {
  const tokens = tokenise(sql, lexicon, options);
  assertPlainSpaces(sql, tokens, lexicon);
  const shown = sql.replace(LONE_RETURN, '\n');
  const hidden =
    shown !== sql && tokenise(shown, lexicon, options).find(({ start }, at) => start !== tokens[at]?.start);
  if (!hidden) return tokens;
  const fault = 'text that this engine takes for part of the comment above, which ends in a lone carriage return';
  throw malformed(shown, hidden.start, fault, 'Save it with LF or CRLF line ends.');
}

/** Most engines take such a space for a letter, so that a LEFT after it is an alias, and its join an inner one. */
function assertPlainSpaces(sql: string, tokens: readonly Token[], lexicon: Lexicon): void {
  // As a symbol, each one outside strings, names and comments is a token. What is around all tokens is never sent.
  const marked = sql.replace(SPECIAL_SPACE, '~');
  if (marked === sql) return;
  const [first, last] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0];
  const found = tokenise(marked, lexicon).find(
    ({ start }) => marked[start] !== sql[start] && start > first && start < last,
  );
  if (found) throw malformed(sql, found.start, 'a no-break or other special space', 'Type an ordinary space there.');
}

export function isName(token: Token | undefined): boolean {
  return token?.kind === 'word' || token?.kind === 'quotedName';
}

/** A name as the catalog spells it. */
export function readName({ kind, text }: Token, { nameCase }: Lexicon): string {
  if (kind === 'quotedName') {
    const quote = text.slice(-1);
    return text.slice(1, -1).replaceAll(quote + quote, quote);
  }
  if (nameCase === 'lower') return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return nameCase === 'upper' ? text.toUpperCase() : text;
}

export function sameName(left: string, right: string, { nameCase }: Lexicon): boolean {
  return nameCase === 'ignored' ? left.toLowerCase() === right.toLowerCase() : left === right;
}

/** The text from the first of these tokens to the last, with the comments between them. */
export function sliceText(sql: string, tokens: readonly Token[]): string {
  return sql.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
}

type Pattern = readonly [TokenKind, RegExp];

function listPatterns({ codeComment, strings, quotedNames, placeholder }: Lexicon): Pattern[] {
  return [
    ...(codeComment ? [['codeComment', codeComment] as const] : []),
    ...strings.map((pattern): Pattern => ['string', pattern]),
    ...quotedNames.map((pattern): Pattern => ['quotedName', pattern]),
    ['word', WORD],
    ['number', NUMBER],
    ['placeholder', placeholder],
    ['placeholder', NAMED_PLACEHOLDER],
    ['symbol', SYMBOL],
  ];
}

function readToken(sql: string, start: number, patterns: readonly Pattern[]): { kind: TokenKind; end: number } {
  for (const [kind, pattern] of patterns) {
    const end = matchEnd(pattern, sql, start);
    if (end !== undefined) return { kind, end };
  }
  throw malformed(sql, start, 'a quote that is never closed');
}

function toKeyword(kind: TokenKind, text: string, previous: Token | undefined): string {
  if (kind === 'symbol') return text;
  return kind === 'word' && previous?.keyword !== '.' && previous?.keyword !== 'AS' ? text.toUpperCase() : '';
}

function matchEnd(pattern: RegExp | undefined, sql: string, start: number): number | undefined {
  if (!pattern) return undefined;
  pattern.lastIndex = start;
  return pattern.test(sql) ? pattern.lastIndex : undefined;
}

function skipBlanks(sql: string, start: number, lexicon: Lexicon): number {
  for (let at = start; ;) {
    const end = matchEnd(SPACE, sql, at) ?? matchEnd(lexicon.lineComment, sql, at) ?? commentEnd(sql, at, lexicon);
    if (end === undefined) return at;
    at = end;
  }
}

function commentEnd(sql: string, start: number, lexicon: Lexicon): number | undefined {
  if (!sql.startsWith('/*', start) || matchEnd(lexicon.codeComment, sql, start) !== undefined) return undefined;
  const marks = lexicon.nestedComments ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let open = 1; open > 0;) {
    const mark = marks.exec(sql);
    if (!mark) throw malformed(sql, start, 'a comment that is never closed');
    open += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

function malformed(sql: string, at: number, fault: string, remedy = 'Correct the SQL.'): QueryBasketError {
  const line = sql.slice(0, at).split('\n').length;
  return new QueryBasketError('INVALID_QUERY', `The SQL has ${fault}, on line ${line}.`, { remedy });
}

function pastLimit(fault: string): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', `The SQL ${fault}.`, {
    remedy: 'Move long lists of values into a table, or inner queries into views.',
  });
}
