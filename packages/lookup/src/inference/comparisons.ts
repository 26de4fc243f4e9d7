// Finds what an operand is compared with, or assigned to.
import { rowValues, selectItems } from './clauses.js';
import { findBrackets, isOperand, type Group, type Operand } from './outline.js';

const COMPARISON = /^(?:(?:<=>|[<>!=^+-]?=|<>|!?[<>])(?: ALL)?|IS(?: NOT)?(?: DISTINCT FROM)?)$/;
const IN = /^(?:NOT )?IN$/;
const BETWEEN = /^(?:NOT )?BETWEEN$/;

/** The words on one side of an operand, and the operand beyond them. */
export function beside(operand: Operand, step: 1 | -1): { words: string; other: Operand | undefined } {
  const { parts } = operand.parent;
  const words: string[] = [];
  let at = parts.indexOf(operand) + step;
  for (; parts[at] && !isOperand(parts[at]); at += step) words.push(parts[at]!.keyword);
  return { words: (step > 0 ? words : words.reverse()).join(' '), other: parts[at] as Operand | undefined };
}

export function comparedWith(operand: Operand): Operand[] {
  return [...onItsRight(operand), ...(isSubject(operand) ? [] : onItsLeft(operand))].filter(isOperand);
}

/** The values that a CASE can give. */
export function caseResults({ parts }: Group): Operand[] {
  return parts.filter(isOperand).filter((part) => standsAlone(part, /^(?:THEN|ELSE)$/, /^(?:WHEN|ELSE|)$/));
}

export function standsAlone(operand: Operand, before: RegExp, after: RegExp): boolean {
  return before.test(beside(operand, -1).words) && after.test(beside(operand, 1).words);
}

/** In `SET flag = {x} IS NULL`, the parameter is not what is assigned. */
function isSubject(operand: Operand): boolean {
  const { words } = beside(operand, 1);
  return [COMPARISON, IN, BETWEEN].some((pattern) => pattern.test(words));
}

function onItsRight(operand: Operand): (Operand | undefined)[] {
  const { words, other } = beside(operand, 1);
  const { call, parts } = operand.parent;
  if (!other) return [];
  if (COMPARISON.test(words)) return [other];
  if (BETWEEN.test(words)) return [other, beside(other, 1).other];
  if (call === 'CASE' && parts[0] === operand && words === 'WHEN') {
    return parts.filter((part): part is Operand => isOperand(part) && standsAlone(part, /^WHEN$/, /^THEN$/));
  }
  const list = IN.test(words) ? findBrackets(other) : undefined;
  if (!list) return [];
  return selectItems(list.parts) ? [other] : rowValues(list);
}

function onItsLeft(operand: Operand): (Operand | undefined)[] {
  const { words, other } = beside(operand, -1);
  const { parent } = operand;
  if ([COMPARISON, IN, BETWEEN].some((pattern) => pattern.test(words))) return [other];
  if (words === 'AND' && other && BETWEEN.test(beside(other, -1).words)) return [beside(other, -1).other];
  if (parent.call === 'CASE' && standsAlone(operand, /^WHEN$/, /^THEN$/))
    return parent.parts.slice(0, 1).filter(isOperand);
  const list = parent.term && parent.call === '' ? beside(parent.term.operand, -1) : undefined;
  const isMember = list && IN.test(list.words) && !selectItems(parent.parts) && standsAlone(operand, /^,?$/, /^,?$/);
  return isMember ? [list.other] : [];
}
