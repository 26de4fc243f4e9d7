import type { Statement } from '../contracts/basket.js';
import type { ParameterValue, QueryWithParams } from '../contracts/database.js';
import type { Lexicon, Syntax } from '../contracts/syntax.js';
import { QueryBasketError } from '../errors.js';
import { toParameter } from '../values/index.js';
import { tokenise, type Token } from './tokenise.js';

export function toStatement(query: string | QueryWithParams): Statement {
  const { sql, params = {} } = typeof query === 'string' ? { sql: query } : (query ?? {});
  if (typeof sql !== 'string') {
    throw new QueryBasketError('INVALID_OPTION', 'The query is not SQL text.', {
      remedy: 'Pass a string, { sql, params } or a basket.',
    });
  }
  const entries = Array.isArray(params)
    ? params.map((value: ParameterValue, at) => [positional(at + 1), value] as const)
    : Object.entries(params as Record<string, ParameterValue>);
  return { sql, params: Object.fromEntries(entries.map(([name, value]) => [name, toParameter(value)])) };
}

/** Gives every placeholder the `:name` form, so that the text can be rearranged. */
export function withNamedPlaceholders({ sql, params }: Statement, lexicon: Lexicon): Statement {
  return { sql: replacePlaceholders({ sql, params }, lexicon, (name) => `:${name}`), params };
}

export function inlineParameters(statement: Statement, syntax: Syntax): string {
  return replacePlaceholders(statement, syntax.lexicon, (name) => {
    const literal = syntax.literal(statement.params[name]!);
    // After a minus sign, a bare one would open a comment.
    return literal.startsWith('-') ? `(${literal})` : literal;
  });
}

function positional(position: number | string): string {
  return `p${position}`;
}

function replacePlaceholders({ sql, params }: Statement, lexicon: Lexicon, textFor: (name: string) => string): string {
  let result = '';
  let copied = 0;
  let highest = 0;
  tokenise(sql, lexicon).forEach((token, at, tokens) => {
    const previous = tokens[at - 1];
    if (token.kind !== 'placeholder' || isSeparator(token, previous)) return;
    const label = token.text.slice(1) || String(highest + 1);
    if (/^\d+$/.test(label)) highest = Math.max(highest, Number(label));
    const name = /^\d+$/.test(label) ? positional(label) : label;
    if (!Object.hasOwn(params, name)) {
      if (previous?.keyword === '[' && token.text.startsWith(':')) return;
      throw new QueryBasketError('INVALID_OPTION', `The query has the parameter ${token.text}, but no value for it.`, {
        remedy: `Pass it in params, or with --param ${name}=VALUE.`,
      });
    }
    const before = touches(previous, token) ? ' ' : '';
    const after = touches(tokens[at + 1], token) ? ' ' : '';
    result += sql.slice(copied, token.start) + before + textFor(name) + after;
    copied = token.end;
  });
  return result + sql.slice(copied);
}

/** A word or value right beside a placeholder could run together with its literal. */
function touches(neighbour: Token | undefined, token: Token): boolean {
  return (
    neighbour !== undefined &&
    (neighbour.kind !== 'symbol' || neighbour.keyword === ':') &&
    (neighbour.end === token.start || neighbour.start === token.end)
  );
}

/** The colon of `list[1:n]` or `'key':value`. */
function isSeparator(token: Token, previous: Token | undefined): boolean {
  if (!token.text.startsWith(':') || previous?.end !== token.start) return false;
  return previous.kind !== 'symbol' || previous.keyword === ')' || previous.keyword === ']';
}
