import { MINUS, POINT, ZERO, skipDigits } from './ascii.js';

const NUMERAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const NOT_FINITE = /^(?:nan|([+-]?)inf(?:inity)?)$/i;
/** Past any float's, and it keeps a short text from growing into a huge one. */
const MAX_EXPONENT = 1000;

export function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Whether it is a numeral as `plainDecimal` gives them, which JSON also takes. */
export function isPlainDecimal(bytes: Uint8Array, start: number, end: number): boolean {
  const first = bytes[start] === MINUS ? start + 1 : start;
  const point = skipDigits(bytes, first, end);
  if (point === first || (bytes[first] === ZERO && point > first + 1)) return false;
  return point === end || (bytes[point] === POINT && point + 1 < end && skipDigits(bytes, point + 1, end) === end);
}

/** A numeral with no exponent, plus sign or leading zeros, and with its scale kept. */
export function plainDecimal(text: string): string | undefined {
  const [, sign, whole, fraction = '', exponent = '0'] = NUMERAL.exec(text) ?? [];
  if (whole === undefined || Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  const point = whole.length + Number(exponent);
  const digits = point < 0 ? '0'.repeat(-point) + whole + fraction : (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(point, 0)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(point, 0));
  return `${sign === '-' ? '-' : ''}${before}${after && '.'}${after}`;
}

/** NaN or an infinity, in any usual spelling. */
export function parseNotFinite(text: string): number | undefined {
  const match = NOT_FINITE.exec(text);
  if (!match) return undefined;
  return match[1] === undefined ? NaN : match[1] === '-' ? -Infinity : Infinity;
}

/** The nearest float. Undefined for what is no number, or is too large or too small for the type. */
export function parseFloatText(text: string, single: boolean): number | undefined {
  if (!NUMERAL.test(text)) return parseNotFinite(text);
  const value = single ? nearestFloat32(text) : Number(text);
  return Number.isFinite(value) && (value !== 0 || !/^[^e]*[1-9]/i.test(text)) ? value : undefined;
}

export function float64Text(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The shortest text that reads back as this float32. */
export function float32Text(value: number): string {
  if (value === 0 || !Number.isFinite(value)) return float64Text(value);
  // Any shorter text of a normal float32 is its six-digit text less the trailing zeros.
  for (let digits = Math.abs(value) < 2 ** -126 ? 1 : 6; digits < 9; digits++) {
    const near = Number(value.toPrecision(digits));
    // It must read back alike whether or not the reader rounds to a double first.
    if (Math.fround(near) === value && nearestFloat32(String(near)) === value) return String(near);
  }
  return String(Number(value.toPrecision(9)));
}

/** Rounding to a double first can land just between two float32s, and then only the text tells which is nearer. */
function nearestFloat32(text: string): number {
  const double = Number(text);
  if (!isHalfway(double)) return Math.fround(double);
  const [given, halfway] = [text, double.toExponential(100)].map((numeral) => {
    const [whole, fraction = ''] = (plainDecimal(numeral) ?? '0').replace('-', '').split('.');
    return whole!.padStart(40, '0') + fraction.padEnd(200 + text.length, '0');
  }) as [string, string];
  return Math.fround(given === halfway ? double : double * (given > halfway ? 1 + 2 ** -40 : 1 - 2 ** -40));
}

function isHalfway(double: number): boolean {
  const single = Math.fround(double);
  const other = 2 * double - single;
  return single !== double && Number.isFinite(single) && Math.fround(other) === other;
}
