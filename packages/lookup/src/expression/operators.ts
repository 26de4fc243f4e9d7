import { invalidInput } from '../errors.js';
import type { Conventions } from '../spelling.js';
import {
  asBoolean,
  asDecimal,
  asFloat,
  asMoment,
  asNumber,
  isInt64,
  isNumeric,
  wrongKind,
  type Numeric,
  type Present,
} from './datum.js';
import { Decimal, divide, divisionByZero } from './decimal.js';
import { Moment } from './moment.js';

export type Arithmetic = '+' | '-' | '*' | '/' | '%';

/** Integers stay integers except in a quotient, and a float makes a float. */
export function calculate(operator: Arithmetic, left: Numeric, right: Numeric): Numeric {
  if (typeof left === 'number' || typeof right === 'number') return inFloats(operator, asFloat(left), asFloat(right));
  const result = inDecimals(operator, asDecimal(left), asDecimal(right));
  return typeof left === 'bigint' && typeof right === 'bigint' && operator !== '/' ? int64(result.units) : result;
}

export function int64(value: bigint): bigint {
  if (isInt64(value)) return value;
  throw invalidInput('Its result is too large for an int64.', 'Cast an operand to decimal.');
}

export function finite(value: number): number {
  if (Number.isFinite(value)) return value;
  throw invalidInput('Its result is not a finite number.', 'Guard the calculation with CASE.');
}

function inDecimals(operator: Arithmetic, left: Decimal, right: Decimal): Decimal {
  if (operator === '*') return new Decimal(left.units * right.units, left.scale + right.scale);
  if (operator === '/') return left.dividedBy(right);
  const [a, b, scale] = left.alignedWith(right);
  return new Decimal(operator === '+' ? a + b : operator === '-' ? a - b : a - divide(a, b, 'toZero') * b, scale);
}

function inFloats(operator: Arithmetic, a: number, b: number): number {
  if (b === 0 && (operator === '/' || operator === '%')) throw divisionByZero();
  const result = { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '%': a % b }[operator];
  return Number.isFinite(a) && Number.isFinite(b) ? finite(result) : result;
}

/** Negative, zero or positive. Text takes the kind of what it is compared with, and else goes by code point. */
export function compare(left: Present, right: Present, conventions: Conventions): number {
  if (isNumeric(left) || isNumeric(right)) {
    const [a, b] = [asNumber(left, conventions), asNumber(right, conventions)];
    if (typeof a === 'number' || typeof b === 'number') return compareFloats(asFloat(a), asFloat(b));
    const [first, second] = asDecimal(a).alignedWith(asDecimal(b));
    return Math.sign(Number(first - second));
  }
  if (left instanceof Moment || right instanceof Moment) {
    const [a, b] = comparableMoments(left, right, conventions);
    return Math.sign(Number(a.nanos - b.nanos));
  }
  if (typeof left === 'boolean' || typeof right === 'boolean') {
    return Number(toBoolean(left)) - Number(toBoolean(right));
  }
  if (Array.isArray(left) || Array.isArray(right) || typeof left !== typeof right) {
    throw wrongKind(left, 'of a kind that can be compared with the other value');
  }
  return left === right ? 0 : Buffer.compare(Buffer.from(left), Buffer.from(right));
}

export function comparableMoments(left: Present, right: Present, conventions: Conventions): [Moment, Moment] {
  const [a, b] = [asMoment(left, conventions), asMoment(right, conventions)];
  if (a.isClock !== b.isClock) throw wrongKind(a.isClock ? a : b, 'a date');
  return [a, b];
}

function toBoolean(datum: Present): boolean {
  const truth = asBoolean(datum);
  if (truth === null) throw wrongKind(datum, 'true or false');
  return truth;
}

/** NaN equals itself, and is above every number. */
function compareFloats(a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

/** It returns only to the latest `%`, as a regular expression could take exponential time. */
export function isLike(text: string, pattern: string): boolean {
  const [letters, marks] = [[...text], pattern.match(/\\[^]|[^]/gu) ?? []];
  let [at, mark, wildcard, resumeAt] = [0, 0, -1, 0];
  while (at < letters.length) {
    const wanted = marks[mark];
    if (wanted === '%') [wildcard, resumeAt] = [mark++, at];
    else if (wanted === '_' || wanted === letters[at] || wanted === `\\${letters[at]}`) [at, mark] = [at + 1, mark + 1];
    else if (wildcard < 0) return false;
    else [at, mark] = [++resumeAt, wildcard + 1];
  }
  return marks.slice(mark).every((rest) => rest === '%');
}
