import { types } from 'node:util';
import type { ParameterValue } from '../contracts/database.js';
import type { Parameter, PlainParameter, QueryParameter } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { SECONDS_A_DAY } from './calendar.js';
import { toParameter } from './parameters.js';

type PlainValue = Exclude<ParameterValue, Parameter>;

const READERS: Record<PlainParameter['plain'], (text: string) => PlainValue> = {
  null: () => null,
  boolean: (text) => text === 'true',
  number: Number,
  bigint: (text) => (/^-?\d+$/.test(text) ? BigInt(text) : null),
  string: String,
  bytes: (text) => Buffer.from(text, 'hex'),
  Date: (text) => new Date(text),
};

export function isPlainParameter(value: unknown): value is PlainParameter {
  return typeof value === 'object' && value !== null && 'plain' in value;
}

/** Checks a value, typed text, or a parameter that comes back from a basket, and gives it as JSON. */
export function toQueryParameter(value: ParameterValue | PlainParameter): QueryParameter {
  if (isPlainParameter(value)) return checkStored(value);
  const typed = toParameter(value);
  if (value === null) return { plain: 'null', text: null };
  if (types.isDate(value)) return { plain: 'Date', text: value.toISOString(), utcOffset: localOffset(value) };
  if (types.isUint8Array(value)) return { plain: 'bytes', text: typed.text };
  return typeof value === 'object' ? typed : { plain: typeof value as PlainParameter['plain'], text: typed.text };
}

/** The parameter with the type that its JavaScript value suggests. */
export function withOwnType(parameter: QueryParameter): Parameter {
  return isPlainParameter(parameter) ? toParameter(readValue(parameter)) : parameter;
}

/** A Date as the clock of a zone shows it, such as `2031-07-01T10:00:00.000`. The default zone is its caller's. */
export function wallClockText({ text, utcOffset }: PlainParameter, offset: number = utcOffset!): string {
  const shifted = new Date(Date.parse(text!) + offset * 1000);
  if (!Number.isNaN(shifted.getTime())) return shifted.toISOString().slice(0, -1);
  throw new QueryBasketError('INVALID_OPTION', 'A parameter is a Date at the very end of the range of Dates.', {
    remedy: 'Give a less extreme Date.',
  });
}

function readValue({ plain, text }: PlainParameter): PlainValue {
  return text === null ? null : READERS[plain](text);
}

/** `getTimezoneOffset` drops the seconds that offsets had before standard time. */
function localOffset(date: Date): number {
  const local = date.getHours() * 3600 + date.getMinutes() * 60 + date.getSeconds();
  const utc = date.getUTCHours() * 3600 + date.getUTCMinutes() * 60 + date.getUTCSeconds();
  const days = Math.round((-date.getTimezoneOffset() * 60 - (local - utc)) / SECONDS_A_DAY);
  return local - utc + days * SECONDS_A_DAY;
}

/** Dialects write its text into SQL, so it must be exactly what its value would have been stored as. */
function checkStored(stored: PlainParameter): PlainParameter {
  const { plain, text, utcOffset, resolved } = stored;
  const readable = Object.hasOwn(READERS, plain) && (text === null || typeof text === 'string');
  const fresh = readable ? (toQueryParameter(readValue(stored)) as PlainParameter) : undefined;
  const hasOffset = Number.isInteger(utcOffset) && Math.abs(utcOffset!) < SECONDS_A_DAY;
  const same = fresh !== undefined && fresh.plain === plain && fresh.text === text;
  if (same && hasOffset === (plain === 'Date') && (resolved === undefined || typeof resolved === 'string')) {
    return { plain, text, ...(hasOffset && { utcOffset }), ...(resolved !== undefined && { resolved }) };
  }
  throw new QueryBasketError('INVALID_OPTION', 'A parameter is not in the form that a basket stores.', {
    remedy: 'Give the value itself, or split the query again.',
  });
}
