import { invalidOption } from '@querybasket/core/engine';
import P from 'parsimmon';
import { pastLimit, quoted } from '../errors.js';
import { LOOKUP_LIMITS } from '../limits.js';

/** Operators, CASE and the like are calls whose names are in capitals or symbols. */
export type Expression =
  | { kind: 'literal'; value: string | boolean | null }
  | { kind: 'number'; text: string }
  | { kind: 'field'; source: string | undefined; name: string }
  | { kind: 'cast'; operand: Expression; type: string }
  | { kind: 'call'; name: string; operands: Expression[] };

type Parser = P.Parser<Expression>;
/** Completes an expression that stands on its left. */
type Suffix = P.Parser<(left: Expression) => Expression>;

const RESERVED = /^(?:and|or|not|is|in|like|between|case|when|then|else|end|as|null|true|false)$/i;

const call = (name: string, ...operands: Expression[]): Expression => ({ kind: 'call', name, operands });
const literal = (value: string | boolean | null): Expression => ({ kind: 'literal', value });
const token = (pattern: RegExp): P.Parser<string> => P.regexp(pattern).skip(P.optWhitespace);
const word = (text: string): P.Parser<string> => token(new RegExp(`${text}(?![\\p{L}\\p{N}_])`, 'iu'));
const unquote = (text: string): string => text.slice(1, -1).replaceAll(text[0]! + text[0]!, text[0]!);

const [open, close, comma] = [token(/\(/), token(/\)/), token(/,/)];
const anyWord = token(/[\p{L}_][\p{L}\p{M}\p{N}_]*/u);
const bareName = anyWord.assert((name) => !RESERVED.test(name), 'a name');
const quotedName = token(/"[^"]*(?:""[^"]*)*"/).map(unquote);
const typeName = token(/(?:list<)?\w+(?:\(\s*\d+\s*,\s*\d+\s*\))?(?:(?<=<\S+)>)?/).map((name) =>
  name.replace(/\s/g, '').toLowerCase(),
);

const expression: Parser = P.lazy(() => disjunction);
const list = expression.sepBy(comma).wrap(open, close);

const choice = P.seqMap(
  word('case').then(expression.atMost(1)),
  P.seq(word('when').then(expression), word('then').then(expression)).atLeast(1),
  word('else').then(expression).atMost(1).skip(word('end')),
  (subject, arms, [otherwise = literal(null)]) =>
    call(subject.length > 0 ? 'CASE OF' : 'CASE', ...subject, ...arms.flat(), otherwise),
);

const named = P.alt(bareName, quotedName).chain((first: string) =>
  P.alt<Expression>(
    list.map((operands) => call(first.toLowerCase(), ...operands)),
    token(/\./)
      .then(P.alt(anyWord, quotedName))
      .map((name: string) => ({ kind: 'field', source: first.toLowerCase(), name })),
    P.succeed({ kind: 'field', source: undefined, name: first }),
  ),
);

const primary = P.alt<Expression>(
  token(/(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?(?![\w.])/i).map((text) => ({ kind: 'number', text })),
  token(/'[^']*(?:''[^']*)*'/).map((text) => literal(unquote(text))),
  word('null').result(literal(null)),
  word('(?:true|false)').map((text) => literal(text.toLowerCase() === 'true')),
  choice,
  word('cast')
    .then(P.lookahead(open))
    .map(() => true)
    .fallback(false)
    .chain((casts) => (casts ? P.seqMap(expression, word('as').then(typeName), cast).wrap(open, close) : named)),
  expression.wrap(open, close),
);

const converted = suffixed(
  primary,
  token(/::/)
    .then(typeName)
    .map((type) => (left) => cast(left, type)),
);
// Two minus signs would be a comment in the statement around it.
const signed = prefixed(token(/-(?!-)/), 'NEGATE', converted);
const product = infix(token(/[*/%]/), signed);
const sum = infix(token(/\+|-(?!-)/), product);
const joined = infix(token(/\|\|/), sum);

const test: Suffix = P.alt(
  word('in')
    .then(list.assert(({ length }) => length > 0, 'a value'))
    .map((items) => (left: Expression) => call('IN', left, ...items)),
  word('like')
    .then(joined)
    .map((pattern) => (left: Expression) => call('LIKE', left, pattern)),
  P.seq(word('between').then(joined), word('and').then(joined)).map(
    (ends) => (left: Expression) => call('BETWEEN', left, ...ends),
  ),
);
const comparison = suffixed(
  joined,
  P.alt(
    operation(token(/<>|!=|<=|>=|[=<>]/), joined),
    test,
    word('not')
      .then(test)
      .map((complete) => (left: Expression) => call('NOT', complete(left))),
    word('is\\s+null').result((left: Expression) => call('IS NULL', left)),
    word('is\\s+not\\s+null').result((left: Expression) => call('NOT', call('IS NULL', left))),
  ),
);
const conjunction = infix(word('and'), prefixed(word('not'), 'NOT', comparison));
const disjunction = infix(word('or'), conjunction);

export function parseExpression(text: string): Expression {
  if (text.length > LOOKUP_LIMITS.expressionCharacters) {
    throw pastLimit(`An expression is longer than ${LOOKUP_LIMITS.expressionCharacters} characters.`, 'Shorten it.');
  }
  checkNesting(text);
  const result = expression.parse(text.trim());
  if (!result.status) {
    const rest = text.trim().slice(result.index.offset);
    throw invalidOption(
      `The expression ${quoted(text)} ${rest ? `cannot be read from ${quoted(rest)}` : 'ends too soon'}.`,
      'Write it as in SQL, with text in \'single quotes\' and a name that has spaces in "double quotes".',
    );
  }
  checkDepth(result.value, 1);
  return result.value;
}

export function fieldsNamedIn(node: Expression): string[] {
  if (node.kind === 'field') return [node.name];
  if (node.kind === 'cast') return fieldsNamedIn(node.operand);
  return node.kind === 'call' ? node.operands.flatMap(fieldsNamedIn) : [];
}

function cast(operand: Expression, type: string): Expression {
  return { kind: 'cast', operand, type };
}

function suffixed(operand: Parser, suffix: Suffix): Parser {
  return P.seqMap(operand, suffix.many(), (first, rest) => rest.reduce((left, complete) => complete(left), first));
}

function operation(operator: P.Parser<string>, operand: Parser): Suffix {
  return P.seqMap(operator, operand, (name, right) => (left) => call(name.toUpperCase(), left, right));
}

function infix(operator: P.Parser<string>, operand: Parser): Parser {
  return suffixed(operand, operation(operator, operand));
}

function prefixed(operator: P.Parser<string>, name: string, operand: Parser): Parser {
  return P.seqMap(operator.many(), operand, (marks, inner) => marks.reduce((right) => call(name, right), inner));
}

/** Before parsing, as the parser recurses at each bracket and CASE. */
function checkNesting(text: string): void {
  let depth = 0;
  for (const [mark] of text.toLowerCase().matchAll(/'[^']*'|"[^"]*"|\d+\.|(?:\.\s*)?[\p{L}\p{M}\p{N}_]+|[()]/gu)) {
    if (mark === ')' || mark === 'end') depth--;
    else if ((mark === '(' || mark === 'case') && ++depth > LOOKUP_LIMITS.expressionDepth) throw tooDeep();
  }
}

/** A chain such as `a + b + c` nests without brackets. */
function checkDepth(node: Expression, depth: number): void {
  if (depth > LOOKUP_LIMITS.expressionDepth) throw tooDeep();
  if (node.kind === 'cast') checkDepth(node.operand, depth + 1);
  if (node.kind === 'call') for (const operand of node.operands) checkDepth(operand, depth + 1);
}

function tooDeep(): Error {
  return pastLimit(`An expression nests over ${LOOKUP_LIMITS.expressionDepth} levels.`, 'Simplify it.');
}
