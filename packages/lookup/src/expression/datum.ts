import { float64Text, type ColumnType, type Value } from '@querybasket/core/dialect-kit';
import { convert, getFamily, fromCaller, textOfFloat } from '../convert.js';
import { invalidInput, pastLimit, quoted } from '../errors.js';
import { LOOKUP_LIMITS } from '../limits.js';
import { calendarText, numberText, type Conventions } from '../spelling.js';
import { Decimal } from './decimal.js';
import { Moment } from './moment.js';

/** An int64, a decimal or a float64. */
export type Numeric = bigint | Decimal | number;
/** A value inside an expression, where it knows its own kind. */
export type Present = boolean | Numeric | string | Moment | Uint8Array | Value[];
export type Datum = Present | null;

/** Without a type, a JavaScript number is an integer where it is a safe one. */
export function toDatum(given: unknown, declared: ColumnType | undefined): Datum {
  const { value, type = declared } = declared ? { value: given as Value } : fromCaller(given);
  if (typeof value === 'number') {
    const float = type ? type.startsWith('float') : !Number.isSafeInteger(value);
    return float ? Number(textOfFloat(value, type)) : BigInt(value);
  }
  if (typeof value === 'bigint') return type === 'uint64' || !isInt64(value) ? new Decimal(value) : value;
  if (typeof value !== 'string' || !type) return value;
  const family = getFamily(type);
  if (family === 'number') return Decimal.parse(value);
  return family === 'calendar' || family === 'clock' ? Moment.parse(value, type) : value;
}

export function toValue(datum: Datum): Value {
  return datum instanceof Decimal || datum instanceof Moment ? datum.toString() : datum;
}

/** Undefined for NULL and for a list. */
export function typeOfDatum(datum: Datum): ColumnType | undefined {
  if (datum instanceof Moment) return datum.type;
  if (datum instanceof Decimal) return 'decimal';
  if (datum instanceof Uint8Array) return 'bytes';
  return SCALARS[typeof datum];
}

const SCALARS: Readonly<Record<string, ColumnType>> = {
  boolean: 'bool',
  bigint: 'int64',
  number: 'float64',
  string: 'text',
};

export function castDatum(datum: Datum, type: ColumnType, conventions: Conventions): Datum {
  const from = typeOfDatum(datum);
  return from === type ? datum : toDatum(convert(toValue(datum), from, type, conventions), type);
}

export function isInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function isNumeric(datum: Datum): datum is Numeric {
  return typeof datum === 'bigint' || typeof datum === 'number' || datum instanceof Decimal;
}

export function asNumber(datum: Present, conventions: Conventions): Numeric {
  if (isNumeric(datum)) return datum;
  if (typeof datum === 'string') return Decimal.parse(numberText(datum, conventions));
  throw wrongKind(datum, 'a number');
}

export function asDecimal(number: Numeric): Decimal {
  if (typeof number === 'bigint') return new Decimal(number);
  return typeof number === 'number' ? Decimal.parse(float64Text(number)) : number;
}

export function asFloat(number: Numeric): number {
  return Number(number instanceof Decimal ? number.toString() : number);
}

export function asInteger(datum: Present, conventions: Conventions): bigint {
  const [units, one] = asDecimal(asNumber(datum, conventions)).alignedWith(new Decimal(1n));
  if (units % one !== 0n) throw wrongKind(datum, 'a whole number');
  return units / one;
}

export function asText(datum: Present): string {
  return typeof datum === 'string' ? datum : (convert(toValue(datum), undefined, 'text') as string);
}

export function asMoment(datum: Present, conventions: Conventions): Moment {
  if (datum instanceof Moment) return datum;
  if (typeof datum !== 'string') throw wrongKind(datum, 'a date or a time');
  if (/^\s*\d\d?:/.test(datum)) return castDatum(datum, 'time_ns', conventions) as Moment;
  const text = calendarText(datum, conventions);
  const type = !text.includes('T') ? 'date' : /T.*[Z+-]/.test(text) ? 'timestamptz' : 'timestamp';
  return castDatum(text, /\.\d{7}/.test(text) && type !== 'date' ? `${type}_ns` : type, conventions) as Moment;
}

export function asBoolean(datum: Datum): boolean | null {
  if (datum === null || typeof datum === 'boolean') return datum;
  if (typeof datum === 'string') return convert(datum, 'text', 'bool', {}) as boolean | null;
  throw wrongKind(datum, 'true or false');
}

export function checkLength(length: number): void {
  if (length <= LOOKUP_LIMITS.textCharacters) return;
  throw pastLimit(`Its text would be over ${LOOKUP_LIMITS.textCharacters} characters.`, 'Shorten it.');
}

export function wrongKind(datum: Present, wanted: string): Error {
  return invalidInput(`${quoted(asText(datum))} is not ${wanted}.`, 'Correct the value, or the expression.');
}
