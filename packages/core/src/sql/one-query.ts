import type { Lexicon } from '../contracts/syntax.js';
import { QueryBasketError } from '../errors.js';
import { tokeniseAsShown, type Token } from './tokenise.js';

const QUERY_WORDS = new Set(['SELECT', 'VALUES', 'TABLE']);
const WRITE_WORDS = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE', 'REPLACE']);
const LOCK_WORDS = new Set(['UPDATE', 'SHARE', 'NO', 'KEY']);
export const SET_OPERATORS: ReadonlySet<string> = new Set(['UNION', 'INTERSECT', 'EXCEPT', 'MINUS']);

export interface OneQuery {
  /** The WITH clause, if any. */
  prefix: Token[];
  /** The rest, without its last semicolons. */
  main: Token[];
}

/** Refuses anything but one query that only reads. */
export function oneQuery(sql: string, lexicon: Lexicon): OneQuery {
  const all = tokeniseAsShown(sql, lexicon);
  const tokens = all.slice(0, all.findLastIndex(({ keyword }) => keyword !== ';') + 1);
  if (tokens.length === 0) throw refusal('is empty');
  if (tokens.some(({ keyword }) => keyword === ';')) throw refusal('holds several statements');
  if (!codeCommentsEndInSight(sql, tokens)) throw refusal('has code in a comment that ends inside a string or comment');

  const start = mainStart(tokens);
  const main = tokens.slice(start);
  const first = main.find(({ keyword, kind }) => keyword !== '(' && kind !== 'codeComment');
  if (!first || !(QUERY_WORDS.has(first.keyword) || first.keyword === 'WITH')) {
    throw refusal(first?.kind === 'word' ? `begins with ${first.text}, so it is not a query` : 'is not a query');
  }
  if (main.some((token, at) => at > 0 && beginsAnotherSelect(token, main[at - 1]!))) {
    throw refusal('holds several statements');
  }
  tokens.forEach((_, at) => {
    const effect = sideEffectAt(tokens, at, lexicon);
    if (effect) throw refusal(`holds ${effect}, so it does more than read`);
  });
  return { prefix: tokens.slice(0, start), main };
}

/** A server may run such a comment or skip it, so both readings must agree on where it ends. */
function codeCommentsEndInSight(sql: string, tokens: readonly Token[]): boolean {
  const opened = tokens.filter(({ kind }) => kind === 'codeComment');
  if (opened.length === 0) return true;
  const symbols = new Set(tokens.filter(({ kind }) => kind === 'symbol').map(({ start }) => start));
  let close = 0;
  return opened.every(({ end }) => {
    if (close < end) close = sql.indexOf('*/', end);
    return symbols.has(close) && symbols.has(close + 1);
  });
}

function mainStart(tokens: readonly Token[]): number {
  if (tokens[0]?.keyword !== 'WITH') return 0;
  const start = tokens.findIndex(({ keyword, depth }, at) => {
    if (depth > 0) return false;
    const afterDefinition = tokens[at - 1]?.keyword === ')';
    return QUERY_WORDS.has(keyword) || (afterDefinition && (keyword === '(' || WRITE_WORDS.has(keyword)));
  });
  return start < 0 ? tokens.length : start;
}

function beginsAnotherSelect({ keyword, depth }: Token, previous: Token): boolean {
  if (keyword !== 'SELECT' || depth > 0 || previous.kind === 'codeComment') return false;
  return !SET_OPERATORS.has(previous.keyword) && previous.keyword !== 'ALL' && previous.keyword !== 'DISTINCT';
}

function sideEffectAt(tokens: readonly Token[], at: number, lexicon: Lexicon): string | undefined {
  const { keyword } = tokens[at]!;
  const next = tokens[at + 1]?.keyword ?? '';
  if (keyword === 'INTO' || lexicon.statementWords?.includes(keyword)) return keyword;
  if ((keyword === 'FOR' && LOCK_WORDS.has(next)) || (keyword === 'LOCK' && next === 'IN')) return 'a locking clause';
  if (!WRITE_WORDS.has(keyword) || next === '(' || tokens[at - 1]?.keyword !== '(') return undefined;
  return /^(AS|MATERIALIZED)$/i.test(tokens[at - 2]?.text ?? '') ? keyword : undefined;
}

function refusal(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_QUERY', `The SQL ${fault}.`, { remedy: 'Give one SELECT statement.' });
}
