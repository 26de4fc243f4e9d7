import type { DescribedColumn } from '@querybasket/core';
import { withoutTrailing } from '../layout/key.js';
import {
  collectFields,
  isLiteral,
  isOperation,
  isReference,
  labelExpression,
  newField,
  flattenExpression,
  reference,
  type Collation,
  type Expression,
  type Field,
  type TextRule,
  type Under,
} from './expression.js';
import { EXACT_TEXT, unsupported } from './refusal.js';

/** Types that travel as text and have no collation, whose values are equal only where their text is. */
const PLAIN_TYPES = /^(uuid|enum .*)$/;

const trimmedFields = new WeakMap<Field, Field>();

export function ruleOfColumn(
  { dialect, engine }: Pick<Collation, 'dialect' | 'engine'>,
  column: DescribedColumn,
): Required<Omit<TextRule, 'imposed'>> {
  const equality = column.collation?.equality ?? (PLAIN_TYPES.test(column.native) ? 'exact' : 'loose');
  const id = `${dialect} ${column.collation?.name ?? column.native} ${equality}`;
  return { equality, collation: { id, dialect, engine, column } };
}

/** The rule that all share, or else an exact one that still ignores padding where any of them does. */
export function sharedRule(rules: readonly TextRule[]): TextRule {
  const [first] = rules;
  if (first?.collation && rules.every(({ collation }) => collation?.id === first.collation!.id)) {
    return { ...first, imposed: rules.some(({ imposed }) => imposed) };
  }
  return { equality: rules.some(({ equality }) => equality === 'padded') ? 'padded' : 'exact' };
}

/** A loose collation wins, so that no match that one of the columns would find is lost. */
export function chooseTextRule(expressions: readonly Expression[]): TextRule {
  const rules = expressions.flatMap(rulesIn);
  const loose = rules.filter(({ equality }) => equality === 'loose');
  const other = loose.find(({ collation }) => collation!.id !== loose[0]!.collation!.id);
  if (other) {
    const names = [loose[0]!, other].map(({ collation }) => describeCollation(collation!)).join(' and ');
    throw unsupported(
      `${expressions.map(labelExpression).join(' with ')}, whose collations disagree (${names})`,
      EXACT_TEXT,
    );
  }
  return loose.length > 0 && loose.length < rules.length ? { ...loose[0]!, imposed: true } : sharedRule(rules);
}

export function describeCollation({ dialect, column }: Collation): string {
  return `${dialect}'s ${column.collation?.name ?? column.native}`;
}

export interface Compared {
  args: Expression[];
  under?: Under;
}

/** Prepares operands for `=`, for `<`, or for sorting. `oneEngine` is whether the whole query is on one. */
export function compared(args: Expression[], purpose: 'equal' | 'less' | 'sort', oneEngine: boolean): Compared {
  if (!args.some(({ type }) => type === 'text')) return { args };
  const { equality, collation, imposed } = chooseTextRule(args);
  const ordered = purpose !== 'equal';
  // An interval or an enum has an order of its own, which is not that of its text.
  const ownOrder = collation !== undefined && !collation.column.collation && collation.column.native !== 'uuid';
  if (equality === 'loose' && (purpose !== 'sort' || oneEngine || ownOrder)) {
    return { args, under: { collation, imposed, ordered } };
  }
  const own = oneEngine || ownOrder ? collation : undefined;
  if (equality === 'padded' && purpose !== 'sort') {
    const asDeclared = own && !args.some(isOperation);
    if (asDeclared) return { args, under: { collation: own, ordered } };
    return { args: args.map(trimmed), under: { collation: ordered ? own : undefined, ordered } };
  }
  return { args, under: { collation: ordered ? own : undefined, ordered } };
}

export function trimmed(expression: Expression): Expression {
  if (isLiteral(expression)) return { ...expression, text: expression.text && withoutTrailing(expression.text, ' ') };
  if (!isReference(expression)) return { op: 'trim', type: 'text', args: [expression] };
  const { field } = expression;
  if (!trimmedFields.has(field)) {
    trimmedFields.set(field, newField({ ...field, text: { equality: 'exact' }, like: undefined, trims: field }));
  }
  return reference(trimmedFields.get(field)!);
}

function rulesIn(expression: Expression): TextRule[] {
  if (expression.type !== 'text' || isLiteral(expression)) return [];
  if (isReference(expression)) return [expression.field.text!];
  return expression.args.flatMap(rulesIn).map((rule) => ruleAfter(expression.op, rule));
}

/** A function's result need not compare as its argument does. */
function ruleAfter(op: string, rule: TextRule): TextRule {
  if (!rule.collation) return rule;
  const { engine, column } = rule.collation;
  const result = engine.after?.(op, column);
  if (result === null) return { equality: 'exact' };
  return result ? ruleOfColumn(rule.collation, result) : rule;
}

/** Whether the operands differ in what they take for equal. */
export function haveMixedRules(args: readonly Expression[]): boolean {
  return new Set(args.flatMap(rulesIn).map(({ equality }) => equality)).size > 1;
}

/** Whether the operands keep their declared collations on every node of their engine, even in a scratch table. */
export function keepDeclaredRules(args: readonly Expression[]): boolean {
  const declared = ({ type, like, text }: Field): boolean =>
    type !== 'text' || Boolean(like?.column.collation && text?.collation);
  return (
    collectFields(args).every(declared) &&
    !args.flatMap(flattenExpression).some((part) => isOperation(part) && part.under)
  );
}

/** A sentence on which of the operands' differing rules holds. */
export function describeDecidingRule(args: readonly Expression[]): string {
  const { equality, collation } = chooseTextRule(args);
  const how = equality === 'loose' ? `by ${describeCollation(collation!)}` : 'without trailing spaces';
  const labels = args.filter((argument) => !isLiteral(argument)).map(labelExpression);
  return `${labels.join(' and ')} have different collations, and are compared ${how}, which is the looser one.`;
}
