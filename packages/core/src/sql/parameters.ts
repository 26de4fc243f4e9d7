import { isDeepStrictEqual } from 'node:util';
import type { Statement } from '../contracts/basket.js';
import type { ParameterValue, QueryWithParams } from '../contracts/database.js';
import type { Lexicon, ParameterPlace, Syntax } from '../contracts/syntax.js';
import type { PlainParameter, QueryParameter } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { isPlainParameter, toQueryParameter, withOwnType } from '../values/index.js';
import { positionalName, replacePlaceholders } from './placeholders.js';
import { outlineQuery } from './shape.js';

export function toStatement(query: string | QueryWithParams): Statement {
  const { sql, params = {} } = typeof query === 'string' ? { sql: query } : (query ?? {});
  if (typeof sql !== 'string') {
    throw new QueryBasketError('INVALID_OPTION', 'The query is not SQL text.', {
      remedy: 'Pass a string, { sql, params } or a basket.',
    });
  }
  const entries = Array.isArray(params)
    ? params.map((value: ParameterValue, at) => [positionalName(at + 1), value] as const)
    : Object.entries(params as Record<string, ParameterValue>);
  return { sql, params: Object.fromEntries(entries.map(([name, value]) => [name, toQueryParameter(value)])) };
}

/**
 * Whether a statement asks for what a stored one did. A plain value also matches stored typed text of its own type,
 * which is how earlier baskets, manifests and jobs hold it. The stored statement is the one to run.
 */
export function isSameStatement(given: Statement, stored: Statement): boolean {
  const names = Object.keys(given.params);
  return (
    given.sql === stored.sql &&
    names.length === Object.keys(stored.params).length &&
    names.every((name) => Object.hasOwn(stored.params, name) && isSameValue(given.params[name]!, stored.params[name]!))
  );
}

function isSameValue(given: QueryParameter, stored: QueryParameter): boolean {
  if (!isPlainParameter(stored)) return isDeepStrictEqual(withOwnType(given), stored);
  return isPlainParameter(given) && isDeepStrictEqual({ ...given, resolved: '' }, { ...stored, resolved: '' });
}

/** Gives every placeholder the `:name` form, so that the text can be rearranged. */
export function withNamedPlaceholders({ sql, params }: Statement, lexicon: Lexicon): Statement {
  return { sql: replacePlaceholders({ sql, params }, lexicon, (name) => `:${name}`), params };
}

/** Has the dialect settle what each plain parameter means, unless it has already. This may ask the server. */
export async function resolveParameters(statement: Statement, syntax: Syntax): Promise<Statement> {
  const isUnresolved = (parameter: QueryParameter): boolean =>
    isPlainParameter(parameter) && parameter.resolved === undefined;
  if (!syntax.resolve || !Object.values(statement.params).some(isUnresolved)) return statement;

  const positions = new Map<string, number>();
  const marked = replacePlaceholders(statement, syntax.lexicon, (name, place) => {
    if (!isUnresolved(statement.params[name]!)) return writeLiteral(statement.params[name]!, place, syntax);
    if (!positions.has(name)) positions.set(name, positions.size + 1);
    return syntax.placeholder(positions.get(name)!);
  });
  if (positions.size === 0) return statement;
  const parameters = [...positions.keys()].map((name) => statement.params[name] as PlainParameter);
  const answers = await syntax.resolve(outlineQuery(marked, syntax.lexicon).text, parameters);
  const settled = [...positions.keys()].map(
    (name, at) => [name, { ...parameters[at]!, resolved: answers[at] ?? '' }] as const,
  );
  return { sql: statement.sql, params: { ...statement.params, ...Object.fromEntries(settled) } };
}

/** SQL that is to give rows needs `resolveParameters` first. A plan's statements have had it. */
export function inlineParameters(statement: Statement, syntax: Syntax): string {
  return replacePlaceholders(statement, syntax.lexicon, (name, place) =>
    writeLiteral(statement.params[name]!, place, syntax),
  );
}

/** What the server is sent. Checked each time, as the statement may come from a stored basket. */
export function toQueryText(statement: Statement, syntax: Syntax): string {
  return outlineQuery(inlineParameters(statement, syntax), syntax.lexicon).text;
}

function writeLiteral(parameter: QueryParameter, place: ParameterPlace, syntax: Syntax): string {
  const plain = isPlainParameter(parameter) ? syntax.plainLiteral?.(parameter, place) : undefined;
  const literal = plain ?? syntax.literal(withOwnType(parameter));
  // After a minus sign, a bare one would open a comment.
  return literal.startsWith('-') ? `(${literal})` : literal;
}

/** A literal that is a value wherever it stands. As a sort key, a bare integer would be a column's position. */
export function keepAsValue(literal: string, place: ParameterPlace): string {
  return place === 'sortKey' ? `COALESCE(${literal}, NULL)` : literal;
}
