import {
  civilFromDays,
  dateText,
  daysFromCivil,
  isCivilDate,
  timestampText,
  timeText,
  type CivilDate,
  type ColumnType,
} from '@querybasket/core/dialect-kit';
import { invalidInput, quoted } from '../errors.js';
import { divide } from './decimal.js';

const SECOND = 1_000_000_000n;
const DAY = 86_400n * SECOND;
const FARTHEST = 100_000_000n * DAY;
/** In nanoseconds. */
const LENGTHS = { second: SECOND, minute: 60n * SECOND, hour: 3600n * SECOND, day: DAY, week: 7n * DAY };
const MONTHS = { month: 1n, quarter: 3n, year: 12n };
/** 1970 began on a Thursday, and ISO weeks begin on Monday. */
const FIRST_MONDAY = 4n * DAY;
const CANONICAL = /^(?:([+-]?\d{4,7})-(\d\d)-(\d\d)T?)?(?:([01]\d|2[0-3]):(\d\d):(\d\d)(?:\.(\d{1,9}))?Z?)?$/;

export type Unit = keyof typeof LENGTHS | keyof typeof MONTHS;
export const UNITS = [...Object.keys(LENGTHS), ...Object.keys(MONTHS)];

const isMonthly = (unit: Unit): unit is keyof typeof MONTHS => unit in MONTHS;

/** A date, time or timestamp, in nanoseconds since 1970 or since midnight. A timestamp with a time zone uses the UTC calendar. */
export class Moment {
  constructor(
    readonly type: ColumnType,
    readonly nanos: bigint,
  ) {
    if (nanos > FARTHEST || nanos < -FARTHEST) throw invalidInput('A date is out of range.', 'Add a smaller amount.');
  }

  /** From its type's own text form. */
  static parse(text: string, type: ColumnType): Moment {
    const parts = CANONICAL.exec(text) ?? [];
    const [whole, year = 1970, month = 1, day = 1, hour = 0, minute = 0, second = 0, fraction = ''] = parts;
    if (!whole || !isCivilDate(+year, +month, +day)) {
      throw invalidInput(`${quoted(text)} is not a valid calendar date.`, 'Cast it to text, or leave it out in SQL.');
    }
    const seconds = daysFromCivil(+year, +month, +day) * 86_400 + +hour * 3600 + +minute * 60 + +second;
    return new Moment(type, BigInt(seconds) * SECOND + BigInt(fraction.padEnd(9, '0')));
  }

  get isClock(): boolean {
    return this.type === 'time' || this.type === 'time_ns';
  }

  get civil(): CivilDate {
    if (this.isClock) throw invalidInput('A time of day has no date.', 'Use a date or a timestamp.');
    return civilFromDays(Number(divide(this.nanos, DAY, 'down')));
  }

  get secondOfDay(): number {
    return Number(this.sinceMidnight() / SECOND);
  }

  /** A month after 31 January is the last day of February. */
  plus(count: bigint, unit: Unit): Moment {
    if (!isMonthly(unit)) {
      if (this.type === 'date' && LENGTHS[unit] < DAY) {
        throw invalidInput(`A date has no ${unit}s.`, 'Cast it to timestamp first.');
      }
      const nanos = this.nanos + count * LENGTHS[unit];
      return new Moment(this.type, this.isClock ? ((nanos % DAY) + DAY) % DAY : nanos);
    }
    return new Moment(this.type, dayIn(this.months() + count * MONTHS[unit], this.civil.day) + this.sinceMidnight());
  }

  startOf(unit: Unit): Moment {
    if (isMonthly(unit)) return new Moment(this.type, dayIn(floorTo(this.months(), MONTHS[unit]), 1));
    const origin = unit === 'week' && !this.isClock ? FIRST_MONDAY : 0n;
    return new Moment(this.type, floorTo(this.nanos - origin, LENGTHS[unit]) + origin);
  }

  /** Whole units, counted towards zero. */
  until(end: Moment, unit: Unit): bigint {
    if (!isMonthly(unit)) return (end.nanos - this.nanos) / LENGTHS[unit];
    if (end.nanos < this.nanos) return -end.until(this, unit);
    const months = end.months() - this.months();
    return (this.plus(months, 'month').nanos > end.nanos ? months - 1n : months) / MONTHS[unit];
  }

  toString(): string {
    if (this.type === 'date') return dateText(Number(this.nanos / DAY));
    const seconds = divide(this.nanos, SECOND, 'down');
    const print = this.isClock ? timeText : timestampText;
    const text = print(Number(seconds), Number(this.nanos - seconds * SECOND), Number(SECOND));
    return this.type.startsWith('timestamptz') ? `${text}Z` : text;
  }

  private months(): bigint {
    const { year, month } = this.civil;
    return BigInt(year * 12 + month - 1);
  }

  private sinceMidnight(): bigint {
    return this.nanos - floorTo(this.nanos, DAY);
  }
}

function floorTo(value: bigint, step: bigint): bigint {
  return divide(value, step, 'down') * step;
}

/** The start of that day, or of the last one, in a month counted from year 0. */
function dayIn(months: bigint, wanted: number): bigint {
  const years = divide(months, 12n, 'down');
  const [year, month] = [Number(BigInt.asIntN(32, years)), Number(months - years * 12n) + 1];
  if (BigInt(year) !== years) return 2n * FARTHEST;
  let day = wanted;
  while (!isCivilDate(year, month, day)) day--;
  return BigInt(daysFromCivil(year, month, day)) * DAY;
}
