import { invalidInput, quoted } from './errors.js';

/** How the input writes numbers and dates. What is left out is never guessed. */
export interface Conventions {
  /** With it, the other mark and spaces may divide thousands. `either` refuses `1.234`, which could mean both. */
  decimalMark?: 'point' | 'comma' | 'either';
  dateOrder?: 'dmy' | 'mdy';
}

/** The conventions of text that comes from a database or an expression. */
export const PLAIN: Conventions = {};

const PLAIN_NUMBER = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)$/i;
const GROUPED = {
  point: /^[+-]?[1-9]\d{0,2}(?:[,'\s]\d{3})+(?:\.\d+)?$/,
  comma: /^[+-]?(?:[1-9]\d{0,2}(?:[.'\s]\d{3})+|\d+)(?:,\d+)?(?:[eE][+-]?\d+)?$/,
};
const DATE_PARTS = /^(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?=$|[T, ])[T, ]*(.*)$/s;
const CLOCK = /^(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)(?: ?([ap])m)?(?![\d:])(.*)$/is;

/** For text that may come from any of several places. It refuses whatever they would read differently. */
export function commonConventions(all: readonly (Conventions | undefined)[]): Conventions | undefined {
  const distinct = [...new Set(all)].filter((each) => each !== undefined);
  if (distinct.length < 2) return distinct[0];
  return distinct.some(({ decimalMark = 'point' }) => decimalMark !== 'point') ? { decimalMark: 'either' } : PLAIN;
}

/** A numeral with a decimal point and nothing between its digits. */
export function numberText(written: string, { decimalMark }: Conventions): string {
  const text = written.trim().replace('\u2212', '-');
  if (decimalMark === 'comma' && GROUPED.comma.test(text)) return text.replace(/[.'\s]/g, '').replace(',', '.');
  if (decimalMark === 'point' && GROUPED.point.test(text)) return text.replace(/[,'\s]/g, '');
  const doubtful =
    text.includes('.') && (decimalMark === 'comma' || (decimalMark === 'either' && GROUPED.comma.test(text)));
  if (!doubtful && PLAIN_NUMBER.test(text)) return text;
  if (!doubtful && !GROUPED.point.test(text) && !GROUPED.comma.test(text)) {
    throw invalidInput(`${quoted(written)} is not a number.`, 'Write it in digits, with no unit or currency sign.');
  }
  throw invalidInput(
    `The number ${quoted(written)} depends on which mark is the decimal one.`,
    "Pass decimalMark: 'comma' or 'point' to match the input, or declare the field with inputTypes: { NAME: 'TYPE' }.",
  );
}

/** A date, with any time after it, in ISO 8601. */
export function calendarText(written: string, { dateOrder }: Conventions): string {
  const text = written.trim();
  if (/^(?:[+-]\d{4,}-\d\d-\d\d|[+-]?infinity$)/i.test(text)) return text;
  const [, first = '', , second = '', third = '', clock = ''] = DATE_PARTS.exec(text) ?? [];
  const yearFirst = first.length === 4;
  if (!yearFirst && third.length !== 4) {
    throw invalidInput(`${quoted(written)} is not a date in digits with a whole year.`, 'Write it as 2031-07-01.');
  }
  if (!yearFirst && !dateOrder) {
    throw invalidInput(
      `The date ${quoted(written)} depends on the order of day and month.`,
      "Pass dateOrder: 'dmy' or 'mdy'.",
    );
  }
  const parts = yearFirst
    ? [first, second, third]
    : dateOrder === 'dmy'
      ? [third, second, first]
      : [third, first, second];
  const date = parts.map((part) => part.padStart(2, '0')).join('-');
  return clock ? `${date}T${clockText(clock)}` : date;
}

/** A time of day on the 24-hour clock. Anything else is left as it is. */
export function clockText(written: string): string {
  const [, hour, rest, half, zone] = CLOCK.exec(written.trim()) ?? [];
  if (hour === undefined || (half && Number(hour) > 12)) return written;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, '0')}${rest}${zone}`;
}
