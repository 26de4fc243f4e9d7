import {
  dateText,
  float32Text,
  float64Text,
  SECONDS_A_DAY,
  timeText,
  type ScalarType,
} from '@querybasket/core/dialect-kit';
import { numericText } from './numeric.js';
import type { Encoding } from './types.js';

/** PostgreSQL counts from 2000-01-01. */
export const EPOCH_DAYS = 10_957;
export const INT32_MAX = 0x7fff_ffff;
const INT64_MAX = 2n ** 63n - 1n;
const MICROSECONDS = 1_000_000;
const MICROSECONDS_PER_DAY = BigInt(SECONDS_A_DAY * MICROSECONDS);

/**
 * Formats a binary value as the server does by default, with a timestamptz in UTC. Unrepresentable values keep this
 * text.
 */
export function serverText(encoding: Encoding, bytes: Buffer, view: DataView, at: number, end: number): string {
  switch (encoding) {
    case 'bool':
      return bytes[at] ? 't' : 'f';
    case 'int16':
      return String(view.getInt16(at));
    case 'int32':
      return String(view.getInt32(at));
    case 'oid':
      return String(view.getUint32(at));
    case 'int64':
      return String(view.getBigInt64(at));
    case 'float32':
      return floatText(float32Text(view.getFloat32(at)), 6);
    case 'float64':
      return floatText(float64Text(view.getFloat64(at)), 15);
    case 'numeric':
      return numericText(view, at);
    case 'text':
    case 'jsonb':
      return bytes.toString('utf8', encoding === 'jsonb' ? at + 1 : at, end);
    case 'bytes':
      return `\\x${bytes.toString('hex', at, end)}`;
    case 'uuid':
      return bytes.toString('hex', at, end).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    case 'date':
      return dayText(view.getInt32(at));
    case 'time':
      return clockText(Number(view.getBigInt64(at)));
    case 'timestamp':
    case 'timestamptz':
      return formatTimestamp(view.getBigInt64(at), encoding === 'timestamp' ? '' : '+00');
  }
}

/** Converts a value from core's text format to text that the server reads the same way under any setting. */
export function inputText(type: ScalarType, text: string): string {
  if (type === 'bytes') return `\\x${text}`;
  return type === 'date' || type.startsWith('timestamp') ? withEra(text) : text;
}

/** An element within an array's text. */
export function elementText(text: string | null): string {
  if (text === null) return 'NULL';
  return /^(null)?$|[{},"\\ \t\n\r\v\f]/i.test(text) ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
}

/** ISO 8601 signs long years and has a year 0. PostgreSQL does neither. */
function withEra(iso: string): string {
  const [, digits, rest] = /^([+-]\d+|0000)(-.*)$/.exec(iso) ?? [];
  if (digits === undefined) return iso;
  const year = Number(digits);
  return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${rest}${year > 0 ? '' : ' BC'}`;
}

function dayText(days: number): string {
  if (days === INT32_MAX || days === ~INT32_MAX) return days > 0 ? 'infinity' : '-infinity';
  return withEra(dateText(days + EPOCH_DAYS));
}

function clockText(microseconds: number): string {
  const text = timeText(Math.floor(microseconds / MICROSECONDS), microseconds % MICROSECONDS, MICROSECONDS);
  return text.replace(/(\.\d*?)0+$/, '$1');
}

function formatTimestamp(microseconds: bigint, zone: string): string {
  if (microseconds === INT64_MAX || microseconds === ~INT64_MAX) return microseconds > 0n ? 'infinity' : '-infinity';
  const clock = ((microseconds % MICROSECONDS_PER_DAY) + MICROSECONDS_PER_DAY) % MICROSECONDS_PER_DAY;
  const days = Number((microseconds - clock) / MICROSECONDS_PER_DAY);
  return withEra(`${dateText(days + EPOCH_DAYS)} ${clockText(Number(clock))}${zone}`);
}

/** The server turns to an exponent sooner than JavaScript, and gives it two digits. */
function floatText(shortest: string, plainDigits: number): string {
  const value = Number(shortest);
  if (!Number.isFinite(value) || value === 0) return shortest;
  if (Math.abs(value) >= 1e-4 && Math.abs(value) < 10 ** plainDigits) return String(value);
  return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
}
