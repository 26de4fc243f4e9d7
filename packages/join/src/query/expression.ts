import type { ColumnType, DescribedColumn } from '@querybasket/core';
import type { Engine } from '../engines.js';

/** One engine's way to compare a text column. */
export interface Collation {
  /** Equal for two columns that compare alike. */
  id: string;
  dialect: string;
  engine: Engine;
  column: DescribedColumn;
}

export interface TextRule {
  equality: 'exact' | 'padded' | 'loose';
  /** Where there is one that decides. A loose rule always has one. */
  collation?: Collation;
  /** It is imposed on text from elsewhere, which its character set may not hold. */
  imposed?: boolean;
}

/** A column of a table or of a grouping, on whichever node its rows are. */
export interface Field {
  id: number;
  /** For messages. */
  label: string;
  type: ColumnType;
  /** Its table's place in FROM, or -1. */
  table: number;
  /** The engines that its values come from. */
  dialects: readonly string[];
  text?: TextRule;
  /** Where all of its shards are declared alike. */
  like?: { dialect: string; column: DescribedColumn };
  /** This is that field without trailing spaces. As a field of its own, it can be moved and indexed. */
  trims?: Field;
}

/** How text operands are compared: by a collation, or else by code point. */
export interface Under {
  collation?: Collation;
  imposed?: boolean;
  ordered: boolean;
}

export interface Operation {
  op: string;
  type: ColumnType;
  args: Expression[];
  under?: Under;
  /** Engines disagree on it, so only this one may work it out. */
  dialect?: string;
}

export interface Literal {
  op: 'literal';
  type: ColumnType;
  text: string | null;
}

export interface Reference {
  op: 'field';
  type: ColumnType;
  field: Field;
}

export type Expression = Reference | Literal | Operation;

export const COMPARISONS = ['=', '<>', '<', '<=', '>', '>='];
const AGGREGATES = ['count', 'count distinct', 'sum', 'avg', 'min', 'max'];

let fieldCount = 0;

export function newField(field: Omit<Field, 'id'>): Field {
  return { ...field, id: ++fieldCount };
}

export function reference(field: Field): Reference {
  return { op: 'field', type: field.type, field };
}

export function isReference(expression: Expression): expression is Reference {
  return 'field' in expression;
}

export function isLiteral(expression: Expression): expression is Literal {
  return 'text' in expression;
}

export function isOperation(expression: Expression): expression is Operation {
  return 'args' in expression;
}

export function isNull(expression: Expression): boolean {
  return isLiteral(expression) && expression.text === null;
}

export function isAggregate(expression: Expression): boolean {
  return AGGREGATES.includes(expression.op);
}

/** The expression and all within it. */
export function flattenExpression(expression: Expression): Expression[] {
  return isOperation(expression) ? [expression, ...expression.args.flatMap(flattenExpression)] : [expression];
}

export function collectFields(expressions: readonly Expression[]): Field[] {
  const references = expressions.flatMap(flattenExpression).filter(isReference);
  return [...new Set(references.map(({ field }) => field))];
}

export function isConstant(expression: Expression): boolean {
  return !flattenExpression(expression).some((part) => isReference(part) || isAggregate(part));
}

/** Equal for expressions that are written alike. */
export function computeSignature(expression: Expression): string {
  if (isReference(expression)) return `#${expression.field.id}`;
  if (isLiteral(expression)) return JSON.stringify([expression.type, expression.text]);
  return `${expression.op}(${expression.args.map(computeSignature).join()})`;
}

/** Replaces the outermost parts for which `substitute` has something. */
export function replaced(expression: Expression, substitute: (part: Expression) => Expression | undefined): Expression {
  const found = substitute(expression);
  if (found || !isOperation(expression)) return found ?? expression;
  return { ...expression, args: expression.args.map((argument) => replaced(argument, substitute)) };
}

export function splitConjuncts(expression: Expression): Expression[] {
  return expression.op === 'and' ? expression.args.flatMap(splitConjuncts) : [expression];
}

export function labelExpression(expression: Expression): string {
  if (isLiteral(expression)) return `the ${expression.type} value ${(expression.text ?? 'NULL').slice(0, 40)}`;
  const labels = collectFields([expression]).map(({ label }) => label);
  return isReference(expression) ? labels[0]! : `${expression.op}(${labels.join(', ')})`;
}
