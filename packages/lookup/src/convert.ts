import { types } from 'node:util';
import {
  float32Text,
  float64Text,
  getMessage,
  QueryBasketError,
  setValue,
  valueReader,
  VectorBuilder,
  type ColumnType,
  type Value,
} from '@querybasket/core/dialect-kit';
import { invalidInput, quoted } from './errors.js';
import { calendarText, clockText, numberText, type Conventions } from './spelling.js';

export type Family = 'bool' | 'number' | 'text' | 'json' | 'bytes' | 'calendar' | 'clock' | 'list';

const FAMILIES: Readonly<Record<string, Family>> = {
  int: 'number',
  uint: 'number',
  float: 'number',
  decimal: 'number',
  date: 'calendar',
  timestamp: 'calendar',
  timestamptz: 'calendar',
  time: 'clock',
};
/** Besides text, and the other types of its own family. */
const CONVERSIONS: Readonly<Partial<Record<Family, readonly Family[]>>> = {
  bool: ['number', 'json'],
  number: ['bool', 'json'],
  json: ['bool', 'number', 'list'],
  list: ['json'],
};

const builders = new Map<ColumnType, VectorBuilder>();
const KEPT_BUILDER_BYTES = 4096;

export function getFamily(type: ColumnType): Family {
  const stem = /^[a-z]+/.exec(type)![0];
  return FAMILIES[stem] ?? (stem as Family);
}

/** Whether any value of one type has a place in the other. */
export function isConvertible(from: ColumnType, to: ColumnType): boolean {
  const [source, target] = [getFamily(from), getFamily(to)];
  return source === target || source === 'text' || target === 'text' || !!CONVERSIONS[source]?.includes(target);
}

/** Text as a type of that family reads it. Where it cannot be text, blank text is NULL. */
export function respell(text: string, family: Family, conventions: Conventions): string | null {
  if (family === 'text') return text;
  if (text.trim() === '') return null;
  if (family === 'number') return numberText(text, conventions);
  if (family === 'calendar') return calendarText(text, conventions);
  return family === 'clock' ? clockText(text) : text.trim();
}

/** Exact, or an error. Only a float type may round. With `conventions`, text may be spelt as people do. */
export function convert(value: Value, from: ColumnType | undefined, to: ColumnType, conventions?: Conventions): Value {
  if (value === null || from === to) return value;
  const family = getFamily(to);
  let source: Value = value;
  if (typeof value === 'string') {
    if (to === 'text') return value;
    if (to === 'bytes') return new TextEncoder().encode(value);
    if (conventions && (from === undefined || from === 'text')) source = respell(value, family, conventions);
  } else if (value instanceof Uint8Array && to === 'text') return Buffer.from(value).toString('hex');
  else if (typeof value === 'boolean' && family === 'number') source = Number(value);
  else if (typeof value === 'bigint' && to.startsWith('float')) source = String(value);
  else if (typeof value === 'number' && from === 'float32' && !Number.isInteger(value)) source = float32Text(value);

  const builder = builders.get(to) ?? new VectorBuilder(to);
  builders.delete(to);
  setValue(builder, builder.claimRow(), source);
  const vector = builder.finish();
  if (builder.bytes.length <= KEPT_BUILDER_BYTES && !builder.child) builders.set(to, builder);
  const rawText = vector.unrepresentable ?? vector.child?.unrepresentable;
  if (!rawText) return valueReader(vector)(0);
  throw new QueryBasketError('VALUE_UNREPRESENTABLE', `${quoted([...rawText.values()][0]!)} does not fit ${to}.`, {
    remedy: 'Correct the value, or choose a type that holds it.',
  });
}

/** What a caller's row holds, as a value and the type that its JavaScript type does not show. */
export function fromCaller(given: unknown): { value: Value; type?: ColumnType } {
  if (given === undefined || given === null) return { value: null };
  if (typeof given === 'object' && types.isDate(given)) {
    if (Number.isNaN(given.getTime())) throw invalidInput('It is an invalid Date.', 'Give a valid Date, or null.');
    return { value: given.toISOString(), type: 'timestamptz' };
  }
  if (Array.isArray(given)) return { value: given.map((element) => fromCaller(element).value) };
  if (typeof given === 'function' || typeof given === 'symbol') {
    throw invalidInput(`It is a ${typeof given}.`, 'Give a value that a database can hold.');
  }
  if (typeof given !== 'object' || types.isUint8Array(given)) return { value: given as Value };
  try {
    return { value: JSON.stringify(given), type: 'json' };
  } catch (error) {
    throw invalidInput(`It has no JSON form: ${getMessage(error)}`, 'Give it as JSON text.', error);
  }
}

export function textOfFloat(value: number, type: ColumnType | undefined): string {
  return type === 'float32' ? float32Text(value) : float64Text(value);
}
