import {
  columnTypeSchema,
  parseOrThrow,
  type ColumnType,
  type ParameterValue,
  type QueryBasketError,
  type Row,
} from '@querybasket/core/engine';
import { z } from 'zod';
import { LOOKUP_LIMITS } from './limits.js';

export const EXPECTATIONS = {
  any: [0, Infinity],
  one: [1, 1],
  'at-most-one': [0, 1],
  'at-least-one': [1, Infinity],
} as const;

export interface LookupOptions<Input = Row, Output = Row> {
  /** Each gives the value of `{name}` in the statement. */
  params?: Readonly<Record<string, (input: Input) => ParameterValue>>;
  /**
   * Any of `input1.*`, `table.*`, a field, and `name=expression`; or a function that makes each output.
   * Default: `['input1.*', 'table.*']`.
   */
  output?: readonly string[] | ((input: Input, result: Row) => Output);
  /** The result's fields, found by name and converted. By default they are the statement's own. */
  schema?: Readonly<Record<string, ColumnType>>;
  /** Converts the named input fields. */
  inputTypes?: Readonly<Record<string, ColumnType>>;
  /** For numbers given as text. By default only plain digits with a point are read. */
  decimalMark?: 'point' | 'comma';
  /** For dates given as text. By default only those with the year first are read. */
  dateOrder?: 'dmy' | 'mdy';
  /** What an input with no match gives. Default `skip`. */
  onEmpty?: 'skip' | 'null-row';
  /** An input with another number of matches fails. Default `any`. */
  expect?: 'any' | 'one' | 'at-most-one' | 'at-least-one';
  /** Runs the statement once for each input, in order, with no cache and no retry. */
  allowWrites?: boolean;
  /** Batch and cache a query although it might give other rows each time it runs. */
  assumeRepeatable?: boolean;
  /** Inputs that are looked up together. Default 1,000. */
  batchSize?: number;
  /** Milliseconds that an input waits for others to fill its batch. Default 20. */
  flushAfter?: number;
  /** Keeps the results of `size` sets of parameters, each for `maxAge` milliseconds. */
  cache?: { size: number; maxAge?: number };
  /** Takes each input that fails, and the lookup goes on. `position` counts from 1. */
  onError?: (error: QueryBasketError, input: Input, position: number) => unknown;
  signal?: AbortSignal;
}

export interface LookupSummary {
  inputs: number;
  rows: number;
  unmatched: number;
  rejected: number;
  /** Times that the statement, or a batch of it, was sent. */
  statements: number;
  /** Why inputs were looked up one at a time, as a clause. Undefined where they were batched. */
  unbatchedReason: string | undefined;
}

const positive = z.int('expected a whole number').min(1, 'expected 1 or more');
const callable = z.custom((value) => typeof value === 'function', 'expected a function');
const types = z.record(z.string(), columnTypeSchema);

const optionsSchema = z
  .strictObject({
    params: z.record(z.string(), callable),
    output: z.union([callable, z.array(z.string()).min(1)], 'expected a function, or a list of texts'),
    schema: types.refine((fields) => Object.keys(fields).length > 0, 'expected a field'),
    inputTypes: types,
    decimalMark: z.enum(['point', 'comma']),
    dateOrder: z.enum(['dmy', 'mdy']),
    onEmpty: z.enum(['skip', 'null-row']),
    expect: z.enum(Object.keys(EXPECTATIONS)),
    allowWrites: z.boolean(),
    assumeRepeatable: z.boolean(),
    batchSize: positive.max(LOOKUP_LIMITS.batchSize, `expected ${LOOKUP_LIMITS.batchSize} or less`),
    flushAfter: z.int32().min(0),
    cache: z.strictObject({ size: positive, maxAge: positive.optional() }),
    onError: callable,
    signal: z.instanceof(AbortSignal),
  })
  .partial();

export function checkOptions(options: unknown): void {
  parseOrThrow(optionsSchema, options, 'INVALID_OPTION', 'An option', 'Correct it, or leave it out.');
}
