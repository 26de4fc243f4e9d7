import { decimalText, plainDecimal } from '@querybasket/core/dialect-kit';
import { invalidInput, pastLimit, quoted } from '../errors.js';
import { LOOKUP_LIMITS } from '../limits.js';

export type Rounding = 'nearest' | 'down' | 'up' | 'toZero';

const TOO_LARGE = 10n ** BigInt(LOOKUP_LIMITS.digits);
/** Places that a quotient gets beyond those of its operands. */
const QUOTIENT_PLACES = 20;

/** An exact number that, as in SQL, keeps its scale: 1.50 + 1 is 2.50. */
export class Decimal {
  constructor(
    readonly units: bigint,
    readonly scale = 0,
  ) {
    if (scale > LOOKUP_LIMITS.digits || units >= TOO_LARGE || units <= -TOO_LARGE) throw tooManyDigits();
  }

  static parse(text: string): Decimal {
    if (text.length > 2 * LOOKUP_LIMITS.digits) throw tooManyDigits();
    const [whole, fraction = ''] = plainDecimal(text)?.split('.') ?? [];
    if (whole === undefined) throw invalidInput(`${quoted(text)} is not a finite number.`, 'Cast it to float64.');
    return new Decimal(BigInt(whole + fraction), fraction.length);
  }

  /** The units of both at the larger of their scales. */
  alignedWith(other: Decimal): [bigint, bigint, number] {
    const scale = Math.max(this.scale, other.scale);
    return [this.units * ten(scale - this.scale), other.units * ten(scale - other.scale), scale];
  }

  dividedBy(other: Decimal): Decimal {
    const [dividend, divisor, least] = this.alignedWith(other);
    let scale = least + QUOTIENT_PLACES;
    let units = divide(dividend * ten(scale), divisor, 'nearest');
    for (; scale > this.scale && units % 10n === 0n; scale--) units /= 10n;
    return new Decimal(units, scale);
  }

  /** Negative places round to tens, hundreds and so on. */
  rounded(places: number, rounding: Rounding): Decimal {
    if (Math.abs(places) > LOOKUP_LIMITS.digits) throw tooManyDigits();
    if (places >= this.scale) return new Decimal(this.units * ten(places - this.scale), places);
    const units = divide(this.units, ten(this.scale - places), rounding);
    return places < 0 ? new Decimal(units * ten(-places)) : new Decimal(units, places);
  }

  toString(): string {
    return decimalText(this.units, this.scale);
  }
}

/** Halves go away from zero. */
export function divide(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  if (divisor === 0n) throw divisionByZero();
  const quotient = dividend / divisor;
  const remainder = dividend % divisor;
  if (remainder === 0n || rounding === 'toZero') return quotient;
  const step = dividend < 0n === divisor < 0n ? 1n : -1n;
  if (rounding === 'nearest') return 4n * remainder * remainder >= divisor * divisor ? quotient + step : quotient;
  return (rounding === 'up') === step > 0n ? quotient + step : quotient;
}

export function divisionByZero(): Error {
  return invalidInput('It divides by zero.', 'Divide by nullif(divisor, 0) to get NULL instead.');
}

function ten(power: number): bigint {
  return 10n ** BigInt(power);
}

function tooManyDigits(): Error {
  return pastLimit(`A number has over ${LOOKUP_LIMITS.digits} digits.`, 'Round it, or cast it to float64.');
}
