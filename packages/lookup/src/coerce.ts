// Reads a parameter as the type of what it stands beside, for engines that would read `7 b` as 7.
import {
  decimalText,
  plainDecimal,
  toParameter,
  type OperandType,
  type Parameter,
  type ScalarType,
} from '@querybasket/core/dialect-kit';
import { convert, getFamily, textOfFloat } from './convert.js';
import { invalidInput, quoted } from './errors.js';
import type { Place } from './inference/infer.js';
import { calendarText, clockText, numberText, PLAIN, type Conventions } from './spelling.js';

/** It fits every integer type, so it needs no further check. */
const TINY_INTEGER = /^(?:0|[1-9]\d{0,3})$/;
const TRUE = /^(?:1|t|true|y|yes|on)$/i;
const FALSE = /^(?:0|f|false|n|no|off)$/i;
const UUID = /^(?:[\da-f]{4}-?){7}[\da-f]{4}$/i;
const ZONE = /(?<=:\d\d(?:\.\d+)?) ?(?:Z|UTC|GMT|([+-])(\d\d?)(?::?(\d\d))?)$/i;
const PAST_MICROSECONDS = /\.\d{7,}$/;

export function coerce(given: Parameter, operand: OperandType, conventions: Conventions): Parameter {
  const { text } = given;
  if (text === null) return given;
  if (operand.alsoText?.test(text)) return { type: 'text', text };
  const read = readAs(operand, given.type, text, given.type === 'text' ? conventions : PLAIN);
  return operand.adapt && read.text !== null ? operand.adapt(read, text) : read;
}

/** Replaces a value that has more decimals than its column, where the server would round it to the nearest. */
export function withinScale(parameter: Parameter, { operand, rounding }: Place): Parameter {
  const { type, text } = parameter;
  const scale = rounding && operand?.seeksAtScale;
  if (scale === undefined || text === null) return parameter;
  const [, whole = '', fraction = '', zone] = /^([^.]*)\.(\d+)(Z?)$/.exec(text) ?? [];
  if (!/[1-9]/.test(fraction.slice(scale))) return parameter;
  if (rounding === 'null') return { type: 'text', text: null };
  if (rounding === 'refuse' || type === 'text') {
    throw invalidInput(`${quoted(text)} has more decimals than the ${scale} of its column.`, 'Round it first.');
  }
  const kept = fraction.slice(0, scale);
  if (!type.startsWith('decimal')) {
    const microseconds = Number(kept.padEnd(6, '0')) + (rounding === 'up' ? 10 ** (6 - scale) : 0);
    return { type, text: addMicroseconds(whole, microseconds) + zone! };
  }
  const step = whole.startsWith('-') ? -BigInt(rounding === 'down') : BigInt(rounding === 'up');
  return { type, text: decimalText(BigInt(whole + kept) + step, scale) };
}

function readAs(operand: OperandType, from: ScalarType, text: string, conventions: Conventions): Parameter {
  const { type } = operand;
  const unchanged = { type: from, text };
  if (type === 'json') return unchanged;
  if (type === 'text' || type === 'bytes') return from === 'bytes' ? unchanged : { type: 'text', text };
  if (from === 'bytes') throw invalidInput(`Bytes cannot be read as ${type}.`, 'Give the value as text.');
  if (text.trim() === '') return { type: 'text', text: null };
  if (type === 'uuid') return { type: 'text', text: readUuid(text) };
  if (type === 'bool') return { type, text: readBoolean(text) };
  if (type === 'number' && getFamily(from) === 'number') return unchanged;
  if (type === 'number' || getFamily(type) === 'number') {
    if (from === 'bool' && (operand.holdsBooleans || type === 'number')) return unchanged;
    // The shortest text of a float32 is another number as a float64.
    return from === type ? unchanged : readNumber(numberText(text, conventions), type);
  }
  if (getFamily(from) === getFamily(type)) return unchanged;
  return getFamily(type) === 'clock' ? readTime(text, type) : readCalendar(text, type, conventions);
}

function readNumber(numeral: string, type: ScalarType | 'number'): Parameter {
  if (type === 'float32' || type === 'float64') {
    return { type, text: textOfFloat(convert(numeral, 'text', type) as number, type) };
  }
  if (type.includes('int')) {
    const text = TINY_INTEGER.test(numeral)
      ? numeral
      : (convert(numeral, 'text', type as ScalarType) as bigint).toString();
    return { type: type === 'uint64' ? type : 'int64', text };
  }
  // Every digit is kept: rounded to a column's scale, 1.005 would equal 1.01.
  const text = plainDecimal(numeral);
  if (text === undefined) throw invalidInput(`${quoted(numeral)} does not fit decimal.`, 'Give a finite number.');
  return /^-?\d{1,18}$/.test(text) ? { type: 'int64', text: String(BigInt(text)) } : { type: 'decimal', text };
}

function readBoolean(written: string): string {
  const text = written.trim();
  if (TRUE.test(text) || FALSE.test(text)) return String(TRUE.test(text));
  throw invalidInput(`${quoted(written)} is not a boolean.`, 'Write true or false, yes or no, on or off, or 1 or 0.');
}

function readUuid(written: string): string {
  const text = written.trim().replace(/^\{(.*)\}$/, '$1');
  if (!UUID.test(text)) throw invalidInput(`${quoted(written)} is not a UUID.`, 'Write its 32 hexadecimal digits.');
  return text
    .replaceAll('-', '')
    .toLowerCase()
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function readTime(written: string, type: ScalarType): Parameter {
  return withinPrecision(clockText(written).trim().replace(ZONE, ''), type);
}

/** As in PostgreSQL, a date ignores a time of day, and a timestamp with no zone ignores an offset. */
function readCalendar(written: string, type: ScalarType, conventions: Conventions): Parameter {
  const text = calendarText(written, conventions);
  const zone = ZONE.exec(text);
  const local = withinPrecision(text.slice(0, zone?.index), type.endsWith('_ns') ? 'timestamp_ns' : 'timestamp');
  if (type === 'date') return { type, text: text.includes('T') ? text.split('T')[0]! : local.text!.split('T')[0]! };
  // With no offset, it is a time in the session's zone.
  if (!zone || !type.startsWith('timestamptz')) return local;
  const [, sign = '+', hours = '0', minutes = '00'] = zone;
  return { type, text: convert(`${local.text}${sign}${hours.padStart(2, '0')}:${minutes}`, 'text', type) as string };
}

/** Digits past what the type holds are rounded, as a server does when it reads a time. */
function withinPrecision(text: string, type: ScalarType): Parameter {
  const [fraction] = (type.endsWith('_ns') ? null : PAST_MICROSECONDS.exec(text)) ?? [];
  const whole = convert(fraction ? text.slice(0, -fraction.length) : text, 'text', type) as string;
  if (!fraction) return { type, text: whole };
  return toParameter({ type, text: addMicroseconds(whole, Math.round(Number(fraction) * 1e6)) });
}

/** `whole` is a time or a timestamp in whole seconds. */
function addMicroseconds(whole: string, microseconds: number): string {
  const day = whole.includes('T') ? '' : '1970-01-01T';
  const later = new Date(Date.parse(`${day}${whole}Z`) + Math.floor(microseconds / 1e6) * 1000).toISOString();
  if (!later.startsWith(day)) throw invalidInput(`${quoted(whole)} rounds up to the next day.`, 'Give fewer decimals.');
  return `${later.slice(day.length, -5)}.${String(microseconds % 1e6).padStart(6, '0')}`;
}
