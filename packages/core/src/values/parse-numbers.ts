import { MINUS, PLUS, POINT, ZERO, asBuffer, isDigit, skipDigits } from './ascii.js';
import type { VectorBuilder } from './builder.js';
import { isPlainDecimal, parseFloatText, parseNotFinite, plainDecimal } from './number-text.js';
import { POWERS_OF_TEN, WORD, writeDecimal } from './words.js';

/** Sets a row from text. False, with the row still to be set, where the text does not fit the type. */
export type Parser = (row: number, bytes: Uint8Array, start: number, end: number) => boolean;

const SAFE_DIGITS = 15;
/** A word times ten to this power is still a safe integer. */
const DIGITS_AT_ONCE = 6;

/** What `parseScaled` last read, in 128 bits. */
const parsed = new Int32Array(4);

export function integerParser(builder: VectorBuilder): Parser {
  const { type } = builder;
  return (row, bytes, start, end) => {
    if (!parseScaled(bytes, start, end, 20, 0)) return false;
    const low = parsed[0]!;
    const high = parsed[1]!;
    const sign = type === 'uint64' ? 0 : high >> 31;
    if (parsed[2] !== sign || parsed[3] !== sign) return false;
    if (type === 'int64' || type === 'uint64') {
      builder.int32[row * 2] = low;
      builder.int32[row * 2 + 1] = high;
      return true;
    }
    if (high !== low >> 31) return false;
    if (type === 'int32') builder.int32[row] = low;
    else builder.int16[row] = low;
    return type === 'int32' || builder.int16[row] === low;
  };
}

export function decimalParser(builder: VectorBuilder): Parser {
  const { precision, scale } = builder.layout;
  return (row, bytes, start, end) => {
    if (!parseScaled(bytes, start, end, precision, scale)) return false;
    const words = builder.int32;
    for (let word = 0; word < 4; word++) words[row * 4 + word] = parsed[word]!;
    return true;
  };
}

export function bareDecimalParser(builder: VectorBuilder): Parser {
  return (row, bytes, start, end) => {
    if (isPlainDecimal(bytes, start, end)) {
      builder.setBytes(row, bytes, start, end);
      return true;
    }
    const text = asBuffer(bytes).toString('latin1', start, end);
    const plain = plainDecimal(text) ?? parseNotFinite(text)?.toString();
    if (plain !== undefined) builder.setString(row, plain);
    return plain !== undefined;
  };
}

export function floatParser(builder: VectorBuilder): Parser {
  const single = builder.type === 'float32';
  return (row, bytes, start, end) => {
    const value = parseFloatText(asBuffer(bytes).toString('latin1', start, end), single);
    if (value === undefined) return false;
    if (single) builder.float32[row] = value;
    else builder.float64[row] = value;
    return true;
  };
}

/** Reads a numeral times 10^scale into `parsed`, if that is an integer of at most `precision` digits. */
function parseScaled(bytes: Uint8Array, start: number, end: number, precision: number, scale: number): boolean {
  if (start === end) return false;
  const negative = bytes[start] === MINUS;
  let first = negative || bytes[start] === PLUS ? start + 1 : start;
  const point = skipDigits(bytes, first, end);
  const last = point < end && bytes[point] === POINT ? skipDigits(bytes, point + 1, end) : point;
  if (last < end) {
    const plain = Buffer.from(plainDecimal(asBuffer(bytes).toString('latin1', start, end)) ?? '');
    return parseScaled(plain, 0, plain.length, precision, scale);
  }
  if (point === first && last <= point + 1) return false;
  while (first < point && bytes[first] === ZERO) first++;
  const stop = point + 1 + scale;
  const digits = point - first + scale;
  if (digits > precision) return false;
  for (let at = stop; at < end; at++) if (bytes[at] !== ZERO) return false;

  const wide = digits > SAFE_DIGITS;
  if (wide) parsed.fill(0);
  let value = 0;
  let gathered = 0;
  for (let at = first; at < stop; at++) {
    if (at === point) continue;
    value = value * 10 + (at < end && isDigit(bytes[at]!) ? bytes[at]! - ZERO : 0);
    if (wide && ++gathered === DIGITS_AT_ONCE) {
      appendDigits(negative ? -value : value, gathered);
      value = gathered = 0;
    }
  }
  if (wide) appendDigits(negative ? -value : value, gathered);
  else writeDecimal(parsed, 0, negative ? -value : value);
  return true;
}

function appendDigits(value: number, count: number): void {
  let carry = value;
  for (let word = 0; word < 4; word++) {
    const sum = (parsed[word]! >>> 0) * POWERS_OF_TEN[count]! + carry;
    parsed[word] = sum;
    carry = Math.floor(sum / WORD);
  }
}
