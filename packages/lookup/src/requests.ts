import {
  getMessage,
  toParameter,
  type QueryBasketError,
  type Parameter,
  type ParameterValue,
} from '@querybasket/core/dialect-kit';
import { convert, fromCaller } from './convert.js';
import { invalidInput, isFaultOfInput, located } from './errors.js';
import type { Cells } from './expression/compile.js';
import { parseExpression } from './expression/grammar.js';
import { findField, type Field } from './fields.js';
import type { LookupOptions } from './options.js';
import { createBinder, fitToTarget, buildCacheKey, parameterMaker } from './parameters.js';
import type { Plan } from './plan.js';
import { createEnvironment } from './projection.js';
import type { Conventions } from './spelling.js';

/** A source of inputs whose fields are known. */
export interface Inputs<Input> {
  fields: readonly Field[];
  items: Iterable<Input> | AsyncIterable<Input>;
  /** One for each field, in an array that the lookup may change. What it throws fails that input alone. */
  readCells(input: Input): unknown[];
  /** For messages, such as "Line 7". */
  describePosition(input: Input, position: number): string;
  /** Overrides the conventions in the options. */
  conventions?: Conventions;
}

/** An input that is ready to be looked up, or that has failed already. */
export interface Request<Input> {
  input: Input;
  position: number;
  cells: Cells;
  parameters: Parameter[];
  key: string;
  bytes: number;
  error?: QueryBasketError;
}

type Settings<Input> = Pick<LookupOptions<Input>, 'params' | 'inputTypes'>;

/** Checks the parameters' expressions. `fields` are the input's, with the types that were declared. */
export function requestMaker<Input>(
  inputs: Inputs<Input>,
  plan: Plan,
  { params = {}, inputTypes = {} }: Settings<Input>,
  conventions: Conventions,
): { fields: Field[]; toRequest: (input: Input) => Request<Input> } {
  const fields = [...inputs.fields];
  const converters = Object.entries(inputTypes).map(([name, type]) => {
    const at = findField(fields, name, 'the input');
    const from = inputs.fields[at]!.type;
    fields[at] = { name: fields[at]!.name, type };
    return (cells: unknown[]): void => {
      try {
        const { value, type: own = from } = fromCaller(cells[at]);
        cells[at] = convert(value, own === type ? undefined : own, type, conventions);
      } catch (error) {
        throw located(`input1.${name}`, error);
      }
    };
  });

  const environment = createEnvironment(fields, undefined, conventions);
  const binders = plan.expressions.map((text, at): ((cells: Cells, input: Input) => Parameter) => {
    const target = plan.targets[at]!;
    if (!Object.hasOwn(params, text)) {
      try {
        return createBinder(text, parseExpression(text), target, environment);
      } catch (error) {
        throw located(`The parameter {${text}}`, error);
      }
    }
    const bind = parameterMaker(target, conventions);
    return (_, input) =>
      callersOwn(`The function for {${text}}`, () => {
        const value = params[text]!(input);
        return isTypedText(value) ? fitToTarget(toParameter(value), target, conventions) : bind(value);
      });
  });

  let position = 0;
  const toRequest = (input: Input): Request<Input> => {
    position++;
    try {
      const cells = inputs.readCells(input);
      for (const converter of converters) converter(cells);
      const parameters = binders.map((bind) => bind(cells, input));
      const key = buildCacheKey(parameters);
      return { input, position, cells, parameters, key, bytes: cells.reduce(addSize, key.length) };
    } catch (error) {
      if (!isFaultOfInput(error)) throw error;
      return { input, position, cells: [], parameters: [], key: '', bytes: 0, error };
    }
  };
  return { fields, toRequest };
}

/** What the caller's function throws fails the one input. */
export function callersOwn<T>(what: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw invalidInput(`${what} failed: ${getMessage(error)}`, 'Correct the input, or the function.', error);
  }
}

function isTypedText(value: ParameterValue): value is Parameter {
  return typeof value === 'object' && value !== null && 'type' in value && 'text' in value;
}

function addSize(bytes: number, cell: unknown): number {
  return bytes + (typeof cell === 'string' || cell instanceof Uint8Array ? cell.length : 8);
}
