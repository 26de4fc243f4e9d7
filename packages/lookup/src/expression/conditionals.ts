import type { Conventions } from '../spelling.js';
import { asBoolean, asText, checkLength, type Datum } from './datum.js';
import { compare } from './operators.js';
import { checkComparable, commonType, expectFamily, type StaticType } from './typing.js';

/** A function with its own rule for NULL, which evaluates only the operands that it needs. */
export interface LazyFunction {
  arity: readonly [least: number, most: number];
  type(types: StaticType[]): StaticType;
  apply(operand: (at: number) => Datum, count: number, conventions: Conventions): Datum;
}

type Truth = boolean | null;

const MANY = Infinity;

function logical(types: StaticType[]): StaticType {
  for (const type of types) expectFamily(type, 'a condition', 'bool');
  return 'bool';
}

function comparing(types: StaticType[]): StaticType {
  checkComparable(types);
  return 'bool';
}

/** AND where `decisive` is false, OR where it is true. */
function combine(decisive: boolean, count: number, truthAt: (at: number) => Truth): Truth {
  let result: Truth = !decisive;
  for (let at = 0; at < count; at++) {
    const truth = truthAt(at);
    if (truth === decisive) return decisive;
    if (truth === null) result = null;
  }
  return result;
}

function holds(left: Datum, right: Datum, conventions: Conventions, test: (order: number) => boolean): Truth {
  return left === null || right === null ? null : test(compare(left, right, conventions));
}

const equals = (left: Datum, right: Datum, conventions: Conventions): Truth =>
  holds(left, right, conventions, (order) => order === 0);

const connective = (decisive: boolean): LazyFunction => ({
  arity: [2, 2],
  type: logical,
  apply: (operand, count) => combine(decisive, count, (at) => asBoolean(operand(at))),
});

/** After any subject come pairs of a test and its result, and last the result for none. */
function choice(hasSubject: boolean, arity: LazyFunction['arity'] = [3, MANY]): LazyFunction {
  const first = Number(hasSubject);
  return {
    arity,
    type(types) {
      const isResult = (at: number): boolean => at === types.length - 1 || (at > first && (at - first) % 2 === 1);
      (hasSubject ? comparing : logical)(types.filter((_, at) => !isResult(at)));
      return commonType(types.filter((_, at) => isResult(at)));
    },
    apply(operand, count, conventions) {
      const subject = hasSubject ? operand(0) : null;
      for (let at = first; at < count - 1; at += 2) {
        if (hasSubject ? equals(subject, operand(at), conventions) : asBoolean(operand(at))) return operand(at + 1);
      }
      return operand(count - 1);
    },
  };
}

const extreme = (sign: number): LazyFunction => ({
  arity: [1, MANY],
  type: (types) => (checkComparable(types), commonType(types)),
  apply: (operand, count, conventions) =>
    Array.from({ length: count }, (_, at) => operand(at)).reduce((best, next) =>
      best === null || holds(next, best, conventions, (order) => order * sign > 0) ? next : best,
    ),
});

export const LAZY_FUNCTIONS: ReadonlyMap<string, LazyFunction> = new Map(
  Object.entries<LazyFunction>({
    AND: connective(false),
    OR: connective(true),
    NOT: {
      arity: [1, 1],
      type: logical,
      apply(operand) {
        const truth = asBoolean(operand(0));
        return truth === null ? null : !truth;
      },
    },
    'IS NULL': { arity: [1, 1], type: () => 'bool', apply: (operand) => operand(0) === null },
    IN: {
      arity: [2, MANY],
      type: comparing,
      apply(operand, count, conventions) {
        const subject = operand(0);
        return combine(true, count - 1, (at) => equals(subject, operand(at + 1), conventions));
      },
    },
    BETWEEN: {
      arity: [3, 3],
      type: comparing,
      apply(operand, _, conventions) {
        const subject = operand(0);
        return combine(false, 2, (at) =>
          holds(subject, operand(at + 1), conventions, (order) => (at ? -order : order) >= 0),
        );
      },
    },
    CASE: choice(false),
    'CASE OF': choice(true),
    if: choice(false, [3, 3]),
    coalesce: {
      arity: [1, MANY],
      type: commonType,
      apply(operand, count) {
        let found: Datum = null;
        for (let at = 0; at < count && found === null; at++) found = operand(at);
        return found;
      },
    },
    nullif: {
      arity: [2, 2],
      type: (types) => (checkComparable(types), types[0]),
      apply(operand, _, conventions) {
        const subject = operand(0);
        return equals(subject, operand(1), conventions) ? null : subject;
      },
    },
    least: extreme(-1),
    greatest: extreme(1),
    concat: {
      arity: [1, MANY],
      type: () => 'text',
      apply(operand, count) {
        const texts = Array.from({ length: count }, (_, at) => asText(operand(at) ?? ''));
        checkLength(texts.reduce((length, text) => length + text.length, 0));
        return texts.join('');
      },
    },
  }),
);
