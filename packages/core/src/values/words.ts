// Integers of 64 and 128 bits as little-endian 32-bit words, since a BigInt for each cell is slow.
import type { ColumnType } from '../contracts/values.js';

export const WORD = 2 ** 32;

/** Each is exact. */
export const POWERS_OF_TEN: readonly number[] = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** `value` is a safe integer. */
export function writeInt64(words: Int32Array, row: number, value: number): void {
  words[row * 2] = value;
  words[row * 2 + 1] = value === (value | 0) ? value >> 31 : Math.floor(value / WORD);
}

/** `unscaled` is a safe integer: 12.50 at scale 2 is 1250. */
export function writeDecimal(words: Int32Array, row: number, unscaled: number): void {
  writeInt64(words, row * 2, unscaled);
  words[row * 4 + 2] = words[row * 4 + 3] = unscaled < 0 ? -1 : 0;
}

export function writeBigDecimal(words: Int32Array, row: number, unscaled: bigint): void {
  for (let word = 0; word < 4; word++) words[row * 4 + word] = Number(BigInt.asIntN(32, unscaled >> BigInt(word * 32)));
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return (unscaled < 0n ? -unscaled : unscaled) < 10n ** BigInt(precision);
}

/** NaN where the value is not a safe integer. */
export function readInt64(words: Int32Array, row: number): number {
  const value = words[row * 2 + 1]! * WORD + (words[row * 2]! >>> 0);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : NaN;
}

/** The unscaled value, or NaN where that is not a safe integer. */
export function readDecimal(words: Int32Array, row: number): number {
  const sign = words[row * 4 + 1]! >> 31;
  return words[row * 4 + 2] === sign && words[row * 4 + 3] === sign ? readInt64(words, row * 2) : NaN;
}

/** A two's complement integer of `width` words. */
export function readBigInt(words: Int32Array, row: number, width: number): bigint {
  let value = BigInt(words[(row + 1) * width - 1]!);
  for (let word = width - 2; word >= 0; word--) value = (value << 32n) | BigInt(words[row * width + word]! >>> 0);
  return value;
}

/** For the time and timestamp types. */
export function ticksPerSecond(type: ColumnType): number {
  return type.endsWith('_ns') ? 1e9 : 1e6;
}

/** Writes `seconds * perSecond + ticks`. False, with nothing written, where that passes 64 bits. */
export function writeTicks(words: Int32Array, row: number, seconds: number, ticks: number, perSecond: number): boolean {
  // The low word is exact by modular arithmetic, and a double is near enough to give the high one.
  const low = (Math.imul(seconds, perSecond) + ticks) >>> 0;
  const high = Math.round((seconds * perSecond + ticks - low) / WORD);
  if (high !== (high | 0)) return false;
  words[row * 2] = low;
  words[row * 2 + 1] = high;
  return true;
}

/** Whole seconds, rounded down. */
export function readSeconds(words: Int32Array, row: number, perSecond: number): number {
  const near = Math.floor((words[row * 2 + 1]! * WORD + (words[row * 2]! >>> 0)) / perSecond);
  const ticks = ticksAfter(words, row, near, perSecond);
  return ticks < 0 ? near - 1 : ticks >= perSecond ? near + 1 : near;
}

/** What is left after `readSeconds`. */
export function ticksAfter(words: Int32Array, row: number, seconds: number, perSecond: number): number {
  return (words[row * 2]! - Math.imul(seconds, perSecond)) | 0;
}
