import type { Vector } from '../contracts/values.js';
import { COLON, LETTER_T, LETTER_Z, MINUS, PLUS, POINT, ZERO, asView } from './ascii.js';
import { SECONDS_A_DAY, civilFromDays } from './calendar.js';
import { decimalText, float32Text, float64Text } from './number-text.js';
import { parseLayout } from './types.js';
import { hasBit, viewValues } from './vector.js';
import { POWERS_OF_TEN, readBigInt, readDecimal, readInt64, readSeconds, ticksAfter, ticksPerSecond } from './words.js';

/** Writes a row's text form at `at`, and gives where it ends. The row is neither NULL nor an unrepresentable value. */
export type Printer = (row: number, out: DataView, at: number) => number;

/** No printer touches more. Digits are stored four at a time, so a few bytes past a text's end may change. */
export const MAX_PRINTED_BYTES = 48;

const BILLION = 1e9;
const scratch = Buffer.alloc(MAX_PRINTED_BYTES);
const scratchView = asView(scratch);
/** The text of 0000 to 9999, each as a little-endian word. */
const FOUR_DIGITS = new Int32Array(10_000).fill(ZERO * 0x01010101);
for (let value = 1; value < 10_000; value++) {
  FOUR_DIGITS[value] = (FOUR_DIGITS[(value / 10) | 0]! >> 8) | ((ZERO + (value % 10)) << 24);
}
const UNITS = Int32Array.from(POWERS_OF_TEN.slice(0, 10));

/** Over 22 years of days. A power of two. */
export const CACHED_DATES = 8192;
const DATE_BYTES = 10;
const DATE_SLOT_BYTES = 12;
const cachedDays = new Float64Array(CACHED_DATES).fill(NaN);
const cachedDates = asView(new Uint8Array(CACHED_DATES * DATE_SLOT_BYTES));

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
        if (instant) out.setUint8(at++, LETTER_Z);
        return at;
      };
    }
  }
}

export function printedText(print: Printer, row: number): string {
  return scratch.toString('latin1', 0, print(row, scratchView, 0));
}

export function dateText(days: number): string {
  return scratch.toString('latin1', 0, printDate(scratchView, 0, days));
}

/** `seconds` count from midnight. */
export function timeText(seconds: number, ticks: number, perSecond: number): string {
  return scratch.toString('latin1', 0, printClock(scratchView, 0, seconds, ticks, perSecond));
}

/** With no zone. `seconds` count from 1970, and `ticks` go forward from them. */
export function timestampText(seconds: number, ticks: number, perSecond: number): string {
  return scratch.toString('latin1', 0, printTimestamp(scratchView, 0, seconds, ticks, perSecond));
}

function printAscii(out: DataView, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) out.setUint8(at++, text.charCodeAt(index));
  return at;
}

/** Most numbers fit 32 bits. Integer arithmetic prints those in half the time, and the table saves a third more. */
export function printWord(out: DataView, at: number, unscaled: number, scale: number): number {
  if (unscaled <= -BILLION || unscaled >= BILLION || scale > 9) return printScaled(out, at, unscaled, scale);
  if (unscaled < 0) out.setUint8(at++, MINUS);
  const magnitude = Math.abs(unscaled) | 0;
  const whole = scale === 0 ? magnitude : (magnitude / UNITS[scale]!) | 0;
  at = printDigits(out, at, whole, digitCount(whole));
  if (scale === 0) return at;
  out.setUint8(at, POINT);
  return printDigits(out, at + 1, magnitude - whole * UNITS[scale]!, scale);
}

/** Of a number below a billion. */
function digitCount(value: number): number {
  if (value < 10_000) return value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4;
  if (value < 1_000_000) return value < 100_000 ? 5 : 6;
  return value < 10_000_000 ? 7 : value < 100_000_000 ? 8 : 9;
}

function printScaled(out: DataView, at: number, unscaled: number, scale: number): number {
  if (unscaled < 0) out.setUint8(at++, MINUS);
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
  for (let to = end; to > end - scale; to--) out.setUint8(to, out.getUint8(to - 1));
  out.setUint8(end - scale, POINT);
  return end + 1;
}

/** Pads with zeros to `count`. */
function printDigits(out: DataView, at: number, value: number, count: number): number {
  if (count <= 4) out.setInt32(at, FOUR_DIGITS[value | 0]! >> (32 - 8 * count), true);
  else {
    const high = ((value | 0) / 10_000) | 0;
    if (count <= 8) out.setInt32(at, FOUR_DIGITS[high]! >> (64 - 8 * count), true);
    else printDigits(out, at, high, count - 4);
    out.setInt32(at + count - 4, FOUR_DIGITS[(value | 0) - high * 10_000]!, true);
  }
  return at + count;
}

function printField(out: DataView, at: number, separator: number, value: number): number {
  out.setInt32(at, ((FOUR_DIGITS[value]! >> 16) << 8) | separator, true);
  return at + 3;
}

export function printDate(out: DataView, at: number, days: number): number {
  const slot = days & (CACHED_DATES - 1);
  const from = slot * DATE_SLOT_BYTES;
  if (cachedDays[slot] !== days) {
    const { year, month, day } = civilFromDays(days);
    if (year < 0 || year > 9999) {
      out.setUint8(at, year < 0 ? MINUS : PLUS);
      return printMonthAndDay(out, printDigits(out, at + 1, Math.abs(year), Math.abs(year) < 1e6 ? 6 : 7), month, day);
    }
    printMonthAndDay(cachedDates, printDigits(cachedDates, from, year, 4), month, day);
    cachedDays[slot] = days;
  }
  out.setInt32(at, cachedDates.getInt32(from, true), true);
  out.setInt32(at + 4, cachedDates.getInt32(from + 4, true), true);
  out.setInt32(at + 8, cachedDates.getInt32(from + 8, true), true);
  return at + DATE_BYTES;
}

function printMonthAndDay(out: DataView, at: number, month: number, day: number): number {
  return printField(out, printField(out, at, MINUS, month), MINUS, day);
}

function printClock(out: DataView, at: number, seconds: number, ticks: number, perSecond: number): number {
  const whole = seconds | 0;
  at = printDigits(out, at, whole / 3600, 2);
  at = printField(out, at, COLON, ((whole / 60) | 0) % 60);
  at = printField(out, at, COLON, whole % 60);
  if (ticks === 0) return at;
  out.setUint8(at, POINT);
  at = printDigits(out, at + 1, ticks, perSecond === BILLION ? 9 : 6);
  while (out.getUint8(at - 1) === ZERO) at--;
  return at;
}

function printTimestamp(out: DataView, at: number, seconds: number, ticks: number, perSecond: number): number {
  const days = Math.floor(seconds / SECONDS_A_DAY);
  at = printDate(out, at, days);
  out.setUint8(at, LETTER_T);
  return printClock(out, at + 1, seconds - days * SECONDS_A_DAY, ticks, perSecond);
}
