import {
  fitsPrecision,
  POWERS_OF_TEN,
  writeBigDecimal,
  writeDecimal,
  type VectorBuilder,
} from '@querybasket/core/dialect-kit';
import { malformedRow } from '../errors.js';

// A binary numeric is four 16-bit fields (digit count, weight, sign, display scale), then digits in base 10,000.
// The weight is the power of 10,000 that the first digit stands for.
const DIGITS_AT = 8;
const NEGATIVE = 0x4000;
const NOT_FINITE: Record<number, string> = { 0xc000: 'NaN', 0xd000: 'Infinity', 0xf000: '-Infinity' };

export function isFiniteNumeric(view: DataView, at: number): boolean {
  return view.getUint16(at + 4) <= NEGATIVE;
}

/** As the server writes it. */
export function numericText(view: DataView, at: number): string {
  const count = view.getUint16(at);
  const weight = view.getInt16(at + 2);
  const sign = view.getUint16(at + 4);
  const scale = view.getUint16(at + 6);
  const special = NOT_FINITE[sign];
  if (special) return special;
  if (sign !== 0 && sign !== NEGATIVE) throw malformedRow();
  const digit = (index: number): number =>
    index >= 0 && index < count ? view.getUint16(at + DIGITS_AT + 2 * index) : 0;
  let text = (sign === NEGATIVE ? '-' : '') + (weight < 0 ? 0 : digit(0));
  for (let index = 1; index <= weight; index++) text += String(digit(index)).padStart(4, '0');
  if (scale === 0) return text;
  let fraction = '';
  for (let index = weight + 1; fraction.length < scale; index++) fraction += String(digit(index)).padStart(4, '0');
  return `${text}.${fraction.slice(0, scale)}`;
}

/** Writes into a column of fixed precision and scale. */
export function setDecimal(builder: VectorBuilder, row: number, view: DataView, at: number): void {
  const { precision, scale } = builder.layout;
  const count = view.getUint16(at);
  const sign = view.getUint16(at + 4);
  const shift = 4 * (view.getInt16(at + 2) + 1 - count) + scale;
  let digits = 0;
  for (let index = 0; index < count; index++) digits = digits * 10_000 + view.getUint16(at + DIGITS_AT + 2 * index);
  // Doubles are exact while every step stays a safe integer, which covers nearly all money.
  if (sign <= NEGATIVE && digits <= Number.MAX_SAFE_INTEGER && shift > -4 && shift < 16) {
    const unscaled = shift < 0 ? digits / POWERS_OF_TEN[-shift]! : digits * POWERS_OF_TEN[shift]!;
    const fits = Number.isSafeInteger(unscaled) && (precision > 15 || unscaled < POWERS_OF_TEN[precision]!);
    if (fits && view.getUint16(at + 6) <= scale) {
      return writeDecimal(builder.int32, row, sign === NEGATIVE ? -unscaled : unscaled);
    }
  }
  const text = numericText(view, at);
  const missingDigits = scale - view.getUint16(at + 6);
  if (sign <= NEGATIVE && missingDigits >= 0) {
    const unscaled = BigInt(text.replace('.', '') + '0'.repeat(missingDigits));
    if (fitsPrecision(unscaled, precision)) return writeBigDecimal(builder.int32, row, unscaled);
  }
  builder.setUnrepresentable(row, text);
}
