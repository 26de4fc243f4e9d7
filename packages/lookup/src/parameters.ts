import {
  toParameter,
  type BoundParameter,
  type ColumnType,
  type Parameter,
  type Value,
} from '@querybasket/core/dialect-kit';
import { coerce, withinScale } from './coerce.js';
import { convert, getFamily, fromCaller, respell, textOfFloat } from './convert.js';
import { invalidInput, located } from './errors.js';
import { compile, type Cells, type Environment } from './expression/compile.js';
import { toValue, typeOfDatum } from './expression/datum.js';
import type { Expression } from './expression/grammar.js';
import type { Place } from './inference/infer.js';
import { PLAIN, type Conventions } from './spelling.js';

const NO_RESULT: Cells = [];
const SMALL_INTEGER = /^-?\d{1,18}$/;

export type Binder = (input: Cells) => Parameter;

/** What is known of a parameter's place in the statement. */
export type Target =
  /** The server converts text to this type, and refuses what does not fit. */
  | { server: ColumnType | undefined }
  /** It must be checked and converted before it is sent. */
  | Place;

export function createBinder(text: string, node: Expression, target: Target, environment: Environment): Binder {
  let binder: Binder;
  if (node.kind === 'field') {
    const { type, read, conventions } = environment.field(node.source, node.name);
    const bind = parameterMaker(target, conventions);
    binder = (input) => bind(read(input, NO_RESULT), type);
  } else {
    const { type, evaluate, conventions = PLAIN } = compile(node, environment);
    const bind = parameterMaker(target, conventions);
    binder = (input) => {
      const datum = evaluate(input, NO_RESULT);
      return bind(toValue(datum), type === 'json' ? type : typeOfDatum(datum));
    };
  }
  return (input) => {
    try {
      return binder(input);
    } catch (error) {
      throw located(`{${text}}`, error);
    }
  };
}

export function parameterMaker(
  target: Target,
  conventions: Conventions,
): (given: unknown, type?: ColumnType) => BoundParameter {
  if ('server' in target) return serverParameterMaker(target.server, conventions);
  const make = serverParameterMaker(undefined, conventions);
  return (given, type) => fitToTarget(make(given, type), target, conventions);
}

export function fitToTarget(parameter: Parameter, target: Target, conventions: Conventions): BoundParameter {
  if ('server' in target) return parameter;
  if (target.operand) return withinScale(coerce(parameter, target.operand, conventions), target);
  return parameter.type === 'text' && parameter.text !== null ? { ...parameter, unchecked: true } : parameter;
}

function serverParameterMaker(
  wanted: ColumnType | undefined,
  conventions: Conventions,
): (given: unknown, type?: ColumnType) => Parameter {
  const family = wanted ? getFamily(wanted) : 'text';
  const wantsInteger = wanted?.includes('int') && family === 'number';

  /** The server converts text, but would read `01/02/2024` by its own settings. */
  const fromText = (text: string): Parameter => {
    if (wantsInteger && SMALL_INTEGER.test(text)) return { type: 'text', text };
    if (/\p{Surrogate}/u.test(text)) throw invalidInput('It holds half of a surrogate pair.', 'Give well-formed text.');
    if (wantsInteger) return typed(convert(text, 'text', 'int64', conventions), 'int64');
    return { type: 'text', text: respell(text, family, conventions) };
  };
  return (given, declared) => {
    const { value, type = declared } = declared ? { value: given as Value } : fromCaller(given);
    if (typeof value === 'string' && (!type || type === 'text')) return fromText(value);
    if (typeof value !== 'string' || !type!.startsWith('decimal')) return typed(value, type);
    return wantsInteger || SMALL_INTEGER.test(value)
      ? typed(convert(value, type, 'int64'), 'int64')
      : typed(value, type);
  };
}

/** A value is already in its type's own form, unless it is unrepresentable, which only the server can read. */
function typed(value: Value, type: ColumnType | undefined): Parameter {
  if (typeof value === 'number') {
    if (Number.isSafeInteger(value) && !type?.startsWith('float')) return { type: 'int64', text: String(value) };
    if (type || !Number.isInteger(value))
      return { type: type === 'float32' ? type : 'float64', text: textOfFloat(value, type) };
    throw invalidInput('It is an integer too large for a JavaScript number to hold exactly.', 'Give it as a bigint.');
  }
  if (Array.isArray(value)) return { type: 'json', text: convert(value, undefined, 'text') as string };
  if (typeof value !== 'string') return toParameter(value);
  try {
    return toParameter({ type: type as Parameter['type'], text: value });
  } catch {
    return { type: 'text', text: value };
  }
}

/** Equal for two sets only if the server is sent the same. */
export function buildCacheKey(parameters: readonly Parameter[]): string {
  let key = '';
  for (const { type, text } of parameters) key += text === null ? '-' : `${type} ${text.length} ${text}`;
  return key;
}
