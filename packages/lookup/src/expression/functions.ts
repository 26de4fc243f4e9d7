import type { Conventions } from '../spelling.js';
import {
  asDecimal,
  asFloat,
  asInteger,
  asMoment,
  asNumber,
  asText,
  checkLength,
  wrongKind,
  type Datum,
  type Numeric,
  type Present,
} from './datum.js';
import { divide, type Rounding } from './decimal.js';
import { UNITS, type Moment, type Unit } from './moment.js';
import { calculate, comparableMoments, compare, finite, int64, isLike, type Arithmetic } from './operators.js';
import { checkComparable, expectFamily, numericType, type StaticType } from './typing.js';

/** A function that gives NULL where any operand is NULL. */
export interface StrictFunction {
  /** What each operand is read as. */
  takes: readonly Reading[];
  /** How many may be left off the end. */
  optional?: number;
  type: StaticType | ((types: StaticType[]) => StaticType);
  apply: (operands: never, conventions: Conventions) => Datum;
}

interface Readings {
  any: Present;
  text: string;
  number: Numeric;
  count: number;
  moment: Moment;
  unit: Unit;
}
type Reading = keyof Readings;

export const READERS: { [Name in Reading]: (datum: Present, conventions: Conventions) => Readings[Name] } = {
  any: (datum) => datum,
  text: asText,
  number: asNumber,
  count: (datum, conventions) => Number(int64(asInteger(datum, conventions))),
  moment: asMoment,
  unit(datum) {
    const unit = asText(datum).toLowerCase();
    if (!UNITS.includes(unit)) throw wrongKind(datum, `one of ${UNITS.join(', ')}`);
    return unit as Unit;
  },
};

export function checkOperand(reading: Reading, type: StaticType): void {
  if (reading === 'number' || reading === 'count') expectFamily(type, 'a number', 'number');
  if (reading === 'moment') expectFamily(type, 'a date or a time', 'calendar', 'clock');
}

function define<const Takes extends readonly Reading[]>(
  takes: Takes,
  type: StrictFunction['type'],
  apply: (operands: { [At in keyof Takes]: Readings[Takes[At]] }, conventions: Conventions) => Datum,
  optional?: number,
): StrictFunction {
  return { takes, type, apply, optional };
}

const firstNumber = ([type]: StaticType[]): StaticType => numericType([type]);
const lastMoment = (types: StaticType[]): StaticType => (types.at(-1) === 'json' ? 'text' : types.at(-1));

function arithmetic(operator: Arithmetic): StrictFunction {
  const type = (types: StaticType[]): StaticType =>
    operator === '/' && numericType(types) === 'int64' ? 'decimal' : numericType(types);
  return define(['number', 'number'], type, ([left, right]) => calculate(operator, left, right));
}

function comparison(holds: (order: number) => boolean): StrictFunction {
  const type = (types: StaticType[]): StaticType => (checkComparable(types), 'bool');
  return define(['any', 'any'], type, ([left, right], conventions) => holds(compare(left, right, conventions)));
}

function rounding(how: Rounding): StrictFunction {
  const round = ([number, places = 0]: readonly [Numeric, number?]): Numeric => {
    const rounded = asDecimal(number).rounded(typeof number === 'bigint' ? Math.min(places, 0) : places, how);
    return typeof number === 'number'
      ? finite(asFloat(rounded))
      : typeof number === 'bigint'
        ? int64(rounded.units)
        : rounded;
  };
  return define(['number', 'count'], firstNumber, round, 1);
}

function padding(place: (text: string, fill: string) => string): StrictFunction {
  const pad = ([text, length, fill = ' ']: readonly [string, number, string?]): string => {
    checkLength(length);
    const [letters, filler] = [[...text].slice(0, Math.max(length, 0)), [...fill]];
    const missing = filler.length > 0 ? Math.max(length - letters.length, 0) : 0;
    const whole = missing > 0 ? fill.repeat(Math.floor(missing / filler.length)) : '';
    return place(letters.join(''), whole + filler.slice(0, missing % filler.length).join(''));
  };
  return define(['text', 'count', 'text'], 'text', pad, 1);
}

/** Positions count code points from 1, and those before the first hold nothing. */
function substring([text, start, length = Infinity]: readonly [string, number, number?]): string {
  return [...text].slice(Math.max(start - 1, 0), Math.max(start - 1 + length, 0)).join('');
}

function replace([text, from, to]: readonly [string, string, string]): string {
  const parts = from === '' ? [text] : text.split(from);
  checkLength(text.length + (parts.length - 1) * (to.length - from.length));
  return parts.join(to);
}

const ofText = (apply: (text: string) => string): StrictFunction => define(['text'], 'text', ([text]) => apply(text));
const part = (of: (moment: Moment) => number): StrictFunction => define(['moment'], 'int64', ([at]) => BigInt(of(at)));
const negate = (number: Numeric): Numeric => calculate('*', number, -1n);

export const STRICT_FUNCTIONS: ReadonlyMap<string, StrictFunction> = new Map(
  Object.entries({
    '+': arithmetic('+'),
    '-': arithmetic('-'),
    '*': arithmetic('*'),
    '/': arithmetic('/'),
    '%': arithmetic('%'),
    NEGATE: define(['number'], firstNumber, ([number]) => negate(number)),
    '=': comparison((order) => order === 0),
    '<>': comparison((order) => order !== 0),
    '!=': comparison((order) => order !== 0),
    '<': comparison((order) => order < 0),
    '<=': comparison((order) => order <= 0),
    '>': comparison((order) => order > 0),
    '>=': comparison((order) => order >= 0),
    '||': define(['text', 'text'], 'text', ([left, right]) => (checkLength(left.length + right.length), left + right)),
    LIKE: define(['text', 'text'], 'bool', ([text, pattern]) => isLike(text, pattern)),

    abs: define(['number'], firstNumber, ([number]) => (compare(number, 0n, {}) < 0 ? negate(number) : number)),
    round: rounding('nearest'),
    floor: rounding('down'),
    ceil: rounding('up'),
    trunc: rounding('toZero'),
    mod: arithmetic('%'),
    div: define(['number', 'number'], 'int64', ([left, right]) => {
      const [dividend, divisor] = asDecimal(left).alignedWith(asDecimal(right));
      return int64(divide(dividend, divisor, 'toZero'));
    }),
    sqrt: define(['number'], 'float64', ([number]) => finite(Math.sqrt(asFloat(number)))),
    ln: define(['number'], 'float64', ([number]) => finite(Math.log(asFloat(number)))),
    power: define(['number', 'number'], 'float64', ([base, power]) => finite(asFloat(base) ** asFloat(power))),

    upper: ofText((text) => text.toUpperCase()),
    lower: ofText((text) => text.toLowerCase()),
    trim: ofText((text) => text.trim()),
    ltrim: ofText((text) => text.trimStart()),
    rtrim: ofText((text) => text.trimEnd()),
    length: define(['text'], 'int64', ([text]) => BigInt([...text].length)),
    substr: define(['text', 'count', 'count'], 'text', substring, 1),
    left: define(['text', 'count'], 'text', ([text, count]) => [...text].slice(0, count).join('')),
    right: define(['text', 'count'], 'text', ([text, count]) => (count === 0 ? '' : [...text].slice(-count).join(''))),
    strpos: define(['text', 'text'], 'int64', ([text, sought]) => {
      const at = text.indexOf(sought);
      return at < 0 ? 0n : BigInt([...text.slice(0, at)].length + 1);
    }),
    replace: define(['text', 'text', 'text'], 'text', replace),
    split_part: define(['text', 'text', 'count'], 'text', ([text, mark, position]) => {
      const parts = mark === '' ? [text] : text.split(mark);
      return parts[position < 0 ? parts.length + position : position - 1] ?? '';
    }),
    lpad: padding((text, fill) => fill + text),
    rpad: padding((text, fill) => text + fill),

    year: part(({ civil }) => civil.year),
    month: part(({ civil }) => civil.month),
    day: part(({ civil }) => civil.day),
    hour: part(({ secondOfDay }) => Math.floor(secondOfDay / 3600)),
    minute: part(({ secondOfDay }) => Math.floor(secondOfDay / 60) % 60),
    second: part(({ secondOfDay }) => secondOfDay % 60),
    date_trunc: define(['unit', 'moment'], lastMoment, ([unit, at]) => at.startOf(unit)),
    date_add: define(['unit', 'count', 'moment'], lastMoment, ([unit, count, at]) => at.plus(BigInt(count), unit)),
    date_diff: define(['unit', 'moment', 'moment'], 'int64', ([unit, from, to], conventions) => {
      const [start, end] = comparableMoments(from, to, conventions);
      return start.until(end, unit);
    }),
  }),
);
