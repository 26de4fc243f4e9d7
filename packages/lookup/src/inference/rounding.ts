// Some servers round a value to a column's scale when they search an index, and so find 1.01 for 1.005. This tells
// what can be sent in place of such a value without changing the meaning of its comparison.
import { selectItems } from './clauses.js';
import { beside, standsAlone } from './comparisons.js';
import type { Operand } from './outline.js';

/**
 * `x < 1.005` is `x < 1.01`, so the value is rounded `up`. In an `=` or IN that only chooses rows, `null` does what a
 * value that equals nothing would. In any other test of equality, nothing can stand for it.
 */
export type Rounding = 'up' | 'down' | 'null' | 'refuse';

/** By the words before the parameter. */
const BOUNDS: Readonly<Record<string, Rounding>> = { '<': 'up', '>=': 'up', '>': 'down', '<=': 'down' };
const EQUALITY = /^(?:=|<=>|<>|!=|(?:NOT )?IN)$/;
const BETWEEN = /^(?:NOT )?BETWEEN$/;
const CLAUSES = /^(?:WHERE|ON|HAVING|SELECT|BY|SET|UPDATE)$/;
const FILTERS = /^(?:WHERE|ON|HAVING)$/;

/** Undefined where the value is sent as it is, as in an assignment. */
export function findRounding(parameter: Operand): Rounding | undefined {
  const [left, right] = [beside(parameter, -1), beside(parameter, 1)];
  const mirrored = right.words.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<'));
  const bound = BOUNDS[mirrored] ?? BOUNDS[left.words];
  if (bound) return bound;
  if (BETWEEN.test(left.words)) return 'up';
  if (left.words === 'AND' && left.other && BETWEEN.test(beside(left.other, -1).words)) return 'down';
  // It may be compared with columns of several scales.
  return right.words.endsWith('IN') && EQUALITY.test(right.words) ? undefined : inEquality(parameter, true);
}

function inEquality(operand: Operand, plain: boolean): Rounding | undefined {
  for (const step of [1, -1] as const) {
    const { words, other } = beside(operand, step);
    if (!other || !EQUALITY.test(words)) continue;
    if (/^(?:SET|UPDATE)$/.test(clauseBefore(operand) ?? '')) return undefined;
    const chooses = step > 0 ? choosesRows(operand, other) : choosesRows(other, operand);
    return plain && chooses && (words === '=' || words === 'IN') ? 'null' : 'refuse';
  }
  const { term, parts, call } = operand.parent;
  const isValue = standsAlone(operand, /^(?:,|THEN|ELSE|)$/, /^(?:,|WHEN|ELSE|)$/);
  if (!term || !isValue || selectItems(parts) || /^(?:CAST|CONVERT)$/.test(call)) return undefined;
  return inEquality(term.operand, plain && call === '');
}

function clauseBefore(operand: Operand): string | undefined {
  const { parts } = operand.parent;
  return parts.slice(0, parts.indexOf(operand)).findLast(({ keyword }) => CLAUSES.test(keyword))?.keyword;
}

/** Whether only AND and OR stand between a comparison and a clause that chooses rows. */
function choosesRows(first: Operand, last: Operand): boolean {
  const { parts, term, call } = first.parent;
  if (!/^(?:AND|OR|WHERE|ON|HAVING)$/.test(parts[parts.indexOf(first) - 1]?.keyword ?? 'AND')) return false;
  if (/^(?:IS|NOT|IN|BETWEEN|[<>=!]+)$/.test(parts[parts.indexOf(last) + 1]?.keyword ?? '')) return false;
  if (parts.some(({ keyword }) => keyword === 'XOR')) return false;
  const clause = clauseBefore(first);
  if (clause) return FILTERS.test(clause);
  return (
    call === '' && !!term && !term.prefix && term.operand.terms.length === 1 && choosesRows(term.operand, term.operand)
  );
}
