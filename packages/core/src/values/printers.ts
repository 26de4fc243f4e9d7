import type { Vector } from '../contracts/values.js';
import { COLON, LETTER_T, LETTER_Z, MINUS, PLUS, POINT, ZERO } from './ascii.js';
import { SECONDS_A_DAY, civilFromDays } from './calendar.js';
import { decimalText, float32Text, float64Text } from './number-text.js';
import { parseLayout } from './types.js';
import { hasBit, viewValues } from './vector.js';
import { POWERS_OF_TEN, readBigInt, readDecimal, readInt64, readSeconds, ticksAfter, ticksPerSecond } from './words.js';

/** Writes a row's text form at `at`, and gives where it ends. The row is neither NULL nor an unrepresentable value. */
export type Printer = (row: number, out: Uint8Array, at: number) => number;

/** No printer writes more. */
export const MAX_PRINTED_BYTES = 48;

const BILLION = 1e9;
const scratch = Buffer.alloc(MAX_PRINTED_BYTES);

/** Over 22 years of days. A power of two. */
export const CACHED_DATES = 8192;
const DATE_BYTES = 10;
const cachedDays = new Float64Array(CACHED_DATES).fill(NaN);
const cachedDates = Buffer.alloc(CACHED_DATES * DATE_BYTES);

/** For a vector of any fixed-width type. */
export function createPrinter(vector: Vector): Printer {
  const { kind, scale } = parseLayout(vector.type);
  const words = viewValues(vector, Int32Array);
  const perSecond = ticksPerSecond(vector.type);
  switch (kind) {
    case 'bool':
      return (row, out, at) => printAscii(out, at, hasBit(vector.values, row) ? 'true' : 'false');
    case 'int16': {
      const values = viewValues(vector, Int16Array);
      return (row, out, at) => printWord(out, at, values[row]!, 0);
    }
    case 'int32':
      return (row, out, at) => printWord(out, at, words[row]!, 0);
    case 'int64':
    case 'uint64': {
      const values = kind === 'int64' ? viewValues(vector, BigInt64Array) : viewValues(vector, BigUint64Array);
      const least = kind === 'int64' ? -Infinity : 0;
      return (row, out, at) => {
        if (words[row * 2 + 1] === 0 && words[row * 2]! >= 0) return printWord(out, at, words[row * 2]!, 0);
        const value = readInt64(words, row);
        return value >= least ? printScaled(out, at, value, 0) : printAscii(out, at, String(values[row]));
      };
    }
    case 'float32': {
      const values = viewValues(vector, Float32Array);
      return (row, out, at) => printAscii(out, at, float32Text(values[row]!));
    }
    case 'float64': {
      const values = viewValues(vector, Float64Array);
      return (row, out, at) => printAscii(out, at, float64Text(values[row]!));
    }
    case 'decimal128':
      return (row, out, at) => {
        const low = words[row * 4]!;
        const sign = low >> 31;
        if (words[row * 4 + 1] === sign && words[row * 4 + 2] === sign && words[row * 4 + 3] === sign) {
          return printWord(out, at, low, scale);
        }
        const unscaled = readDecimal(words, row);
        if (Number.isNaN(unscaled)) return printAscii(out, at, decimalText(readBigInt(words, row, 4), scale));
        return printScaled(out, at, unscaled, scale);
      };
    case 'date':
      return (row, out, at) => printDate(out, at, words[row]!);
    case 'time':
    case 'time_ns':
      return (row, out, at) => {
        const seconds = readSeconds(words, row, perSecond);
        return printClock(out, at, seconds, ticksAfter(words, row, seconds, perSecond), perSecond);
      };
    default: {
      const instant = kind.startsWith('timestamptz');
      return (row, out, at) => {
        const seconds = readSeconds(words, row, perSecond);
        at = printTimestamp(out, at, seconds, ticksAfter(words, row, seconds, perSecond), perSecond);
        if (instant) out[at++] = LETTER_Z;
        return at;
      };
    }
  }
}

export function printedText(print: Printer, row: number): string {
  return scratch.toString('latin1', 0, print(row, scratch, 0));
}

export function dateText(days: number): string {
  return scratch.toString('latin1', 0, printDate(scratch, 0, days));
}

/** `seconds` count from midnight. */
export function timeText(seconds: number, ticks: number, perSecond: number): string {
  return scratch.toString('latin1', 0, printClock(scratch, 0, seconds, ticks, perSecond));
}

/** With no zone. `seconds` count from 1970, and `ticks` go forward from them. */
export function timestampText(seconds: number, ticks: number, perSecond: number): string {
  return scratch.toString('latin1', 0, printTimestamp(scratch, 0, seconds, ticks, perSecond));
}

function printAscii(out: Uint8Array, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) out[at++] = text.charCodeAt(index);
  return at;
}

/** Most numbers fit 32 bits, and integer arithmetic prints those in half the time. */
function printWord(out: Uint8Array, at: number, unscaled: number, scale: number): number {
  if (unscaled <= -BILLION || unscaled >= BILLION) return printScaled(out, at, unscaled, scale);
  if (unscaled < 0) out[at++] = MINUS;
  let rest = Math.abs(unscaled) | 0;
  const digits = Math.max(scale + 1, digitCount(rest));
  const end = scale === 0 ? at + digits : at + digits + 1;
  const point = end - 1 - scale;
  for (let to = end - 1; to >= at; to--) {
    if (to === point && scale > 0) out[to--] = POINT;
    const next = (rest / 10) | 0;
    out[to] = ZERO + rest - next * 10;
    rest = next;
  }
  return end;
}

/** Of a number below a billion. */
function digitCount(value: number): number {
  if (value < 10_000) return value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4;
  if (value < 1_000_000) return value < 100_000 ? 5 : 6;
  return value < 10_000_000 ? 7 : value < 100_000_000 ? 8 : 9;
}

function printScaled(out: Uint8Array, at: number, unscaled: number, scale: number): number {
  if (unscaled < 0) out[at++] = MINUS;
  const magnitude = Math.abs(unscaled);
  let digits = scale + 1;
  while (digits < POWERS_OF_TEN.length && magnitude >= POWERS_OF_TEN[digits]!) digits++;
  const end = at + digits;
  if (magnitude < BILLION) printDigits(out, at, magnitude, digits);
  else {
    const low = magnitude % BILLION;
    printDigits(out, printDigits(out, at, (magnitude - low) / BILLION, digits - 9), low, 9);
  }
  if (scale === 0) return end;
  for (let to = end; to > end - scale; to--) out[to] = out[to - 1]!;
  out[end - scale] = POINT;
  return end + 1;
}

/** Pads with zeros to `count`. */
function printDigits(out: Uint8Array, at: number, value: number, count: number): number {
  let rest = value | 0;
  for (let to = at + count - 1; to >= at; to--) {
    const next = (rest / 10) | 0;
    out[to] = ZERO + rest - next * 10;
    rest = next;
  }
  return at + count;
}

function printField(out: Uint8Array, at: number, separator: number, value: number): number {
  const tens = (value / 10) | 0;
  out[at] = separator;
  out[at + 1] = ZERO + tens;
  out[at + 2] = ZERO + value - tens * 10;
  return at + 3;
}

function printDate(out: Uint8Array, at: number, days: number): number {
  const slot = days & (CACHED_DATES - 1);
  if (cachedDays[slot] !== days) {
    const { year, month, day } = civilFromDays(days);
    if (year < 0 || year > 9999) {
      out[at] = year < 0 ? MINUS : PLUS;
      return printMonthAndDay(out, printDigits(out, at + 1, Math.abs(year), Math.abs(year) < 1e6 ? 6 : 7), month, day);
    }
    printMonthAndDay(cachedDates, printDigits(cachedDates, slot * DATE_BYTES, year, 4), month, day);
    cachedDays[slot] = days;
  }
  for (let index = 0; index < DATE_BYTES; index++) out[at + index] = cachedDates[slot * DATE_BYTES + index]!;
  return at + DATE_BYTES;
}

function printMonthAndDay(out: Uint8Array, at: number, month: number, day: number): number {
  return printField(out, printField(out, at, MINUS, month), MINUS, day);
}

function printClock(out: Uint8Array, at: number, seconds: number, ticks: number, perSecond: number): number {
  const whole = seconds | 0;
  at = printDigits(out, at, whole / 3600, 2);
  at = printField(out, at, COLON, ((whole / 60) | 0) % 60);
  at = printField(out, at, COLON, whole % 60);
  if (ticks === 0) return at;
  out[at] = POINT;
  at = printDigits(out, at + 1, ticks, perSecond === BILLION ? 9 : 6);
  while (out[at - 1] === ZERO) at--;
  return at;
}

function printTimestamp(out: Uint8Array, at: number, seconds: number, ticks: number, perSecond: number): number {
  const days = Math.floor(seconds / SECONDS_A_DAY);
  at = printDate(out, at, days);
  out[at] = LETTER_T;
  return printClock(out, at + 1, seconds - days * SECONDS_A_DAY, ticks, perSecond);
}
