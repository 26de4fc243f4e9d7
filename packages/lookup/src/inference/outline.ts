// Groups a statement's tokens into operands and the words between them. It accepts any text and validates nothing:
// the server has checked the statement already.
import { isName, type Token } from '@querybasket/core/dialect-kit';

export interface Span {
  start: number;
  end: number;
}

/** The whole statement, or what is inside a pair of brackets or a CASE. */
export interface Group extends Span {
  parts: Part[];
  /** Undefined for the whole statement. */
  term?: Term;
  /** The upper-case name of the function that it belongs to, CASE, or '' for plain brackets. */
  call: string;
}

/** A name, literal, parameter, call or bracket. */
export interface Term extends Span {
  operand: Operand;
  /** Its own, without its prefix and those of its group. */
  tokens: Token[];
  /** A sign, or INTERVAL. */
  prefix?: string;
  group?: Group;
}

/** Terms joined by operators that bind more tightly than a comparison. */
export interface Operand extends Span {
  parent: Group;
  terms: Term[];
  operators: string[];
  /** Where it is a single word, which may be a keyword that is not reserved. */
  keyword: string;
}

/** A keyword, an alias, a comma or a comparison. */
export interface Word extends Span {
  token: Token;
  keyword: string;
}

export type Part = Operand | Word;

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const RESERVED = wordSet(`ALL AND AS BETWEEN BY DELETE DISTINCT ELSE EXCEPT FROM GROUP HAVING IN INTERSECT INTO IS JOIN
  LIKE NOT ON OR ORDER SELECT SET THEN UNION UPDATE USING VALUES WHEN WHERE WITH`);
const OPERATORS = wordSet('+ - * / % & | ^ << >> -> ->> DIV MOD');
const PREFIXES = wordSet('+ - ~ INTERVAL');
const LONG_SYMBOL = /<=>|->>|[<>!=^+-]=|<>|![<>]|<<|>>|->|\|\||&&/y;
/** Brackets after these hold a row or a subquery, not a function's arguments. */
const NOT_CALLS = wordSet('ROW ANY SOME');

export function isOperand(part: Part | undefined): part is Operand {
  return part !== undefined && 'terms' in part;
}

/** `concatenates` says whether `||` joins text, or means OR. */
export function outline(sql: string, tokens: readonly Token[], concatenates: boolean): { terms: Term[] } {
  const stream = joinSymbols(sql, tokens);
  const terms: Term[] = [];
  let at = 0;
  const peek = (ahead = 0): string | undefined => stream[at + ahead]?.keyword;
  const lastEnd = (): number => stream[at - 1]?.end ?? 0;

  function startsTerm(index: number): boolean {
    const token = stream[index];
    if (!token) return false;
    if (token.kind !== 'symbol') return token.kind !== 'codeComment' && !RESERVED.has(token.keyword);
    return token.keyword === '(' || (/^[-+~@#]$/.test(token.keyword) && startsTerm(index + 1));
  }

  function readGroup(call: string, term?: Term): Group {
    const group: Group = { parts: [], term, call, start: lastEnd(), end: lastEnd() };
    for (let token; (token = stream[at]) && peek() !== ')' && !(call === 'CASE' && peek() === 'END');) {
      const followsOperand = isOperand(group.parts.at(-1)) && isName(token) && peek() !== 'CASE';
      if (startsTerm(at) && !followsOperand) group.parts.push(readOperand(group));
      else group.parts.push({ token, keyword: stream[at++]!.keyword, start: token.start, end: token.end });
    }
    group.end = lastEnd();
    if (peek() === (call === 'CASE' ? 'END' : ')')) at++;
    return group;
  }

  function readOperand(parent: Group): Operand {
    const first = at;
    const operand: Operand = { parent, terms: [], operators: [], keyword: '', start: stream[at]!.start, end: 0 };
    operand.terms.push(readTerm(operand));
    while ((OPERATORS.has(peek()!) || (concatenates && peek() === '||')) && startsTerm(at + 1)) {
      operand.operators.push(stream[at++]!.keyword);
      operand.terms.push(readTerm(operand));
    }
    return Object.assign(operand, { end: lastEnd(), keyword: at === first + 1 ? stream[first]!.keyword : '' });
  }

  function readTerm(operand: Operand): Term {
    const term: Term = { operand, tokens: [], start: stream[at]!.start, end: 0 };
    const take = (): void => void (stream[at] && term.tokens.push(stream[at++]!));
    while (PREFIXES.has(peek()!) && startsTerm(at + 1)) {
      const prefix = stream[at++]!.keyword;
      term.prefix ??= prefix;
    }
    if (peek() === 'CASE' || peek() === '(') term.group = readGroup(stream[at++]!.keyword === '(' ? '' : 'CASE', term);
    else {
      while (peek() === '@' || peek() === '#') take();
      take();
      for (; peek() === '.'; take()) take();
      const name = term.tokens.at(-1)!;
      if (isName(name) && peek() === '(') {
        at++;
        term.group = readGroup(NOT_CALLS.has(name.keyword) ? '' : name.text.toUpperCase(), term);
      } else if (/^(?:DATE|TIME|TIMESTAMP)$/.test(name.keyword) && stream[at]?.kind === 'string') take();
    }
    if (term.prefix === 'INTERVAL' && isName(stream[at])) take();
    while (peek() === 'COLLATE' || (term.group && (peek() === 'OVER' || peek() === 'FILTER') && peek(1))) {
      at += 2;
      if (stream[at - 1]?.keyword === '(') readGroup('OVER', term);
    }
    term.end = lastEnd();
    terms.push(term);
    return term;
  }

  readGroup('');
  return { terms };
}

/** The tokeniser gives `<=` as two symbols. */
function joinSymbols(sql: string, tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    if (token.start < (joined.at(-1)?.end ?? 0)) continue;
    LONG_SYMBOL.lastIndex = token.start;
    const text = token.kind === 'symbol' ? LONG_SYMBOL.exec(sql)?.[0] : undefined;
    joined.push(text ? { ...token, text, keyword: text, end: token.start + text.length } : token);
  }
  return joined;
}

export function splitAtCommas(parts: readonly Part[]): Part[][] {
  const items: Part[][] = [[]];
  for (const part of parts) {
    if (part.keyword === ',') items.push([]);
    else items.at(-1)!.push(part);
  }
  return items;
}

/** The group, where the operand is nothing but plain brackets. */
export function findBrackets(part: Part | undefined): Group | undefined {
  const [term, other] = isOperand(part) ? part.terms : [];
  return !other && !term?.prefix && term?.group?.call === '' ? term.group : undefined;
}
