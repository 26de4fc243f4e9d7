import type { BoundQuery } from '../query/bind.js';
import {
  collectFields,
  isAggregate,
  isReference,
  labelExpression,
  newField,
  reference,
  replaced,
  computeSignature,
  type Expression,
  type Field,
  type Operation,
} from '../query/expression.js';
import type { Operators } from '../query/operators.js';
import { invalidQuery } from '../query/refusal.js';
import { chooseTextRule, trimmed } from '../query/text.js';
import { isFloat, isRoutable } from '../query/types.js';
import { assumePlaced, createRenderer, selectFrom, type Assumption, type Part, type Relation } from './relation.js';
import { assertComputes, type Stored } from './render.js';

/** The clauses that follow the joins. */
export type Ending = Pick<BoundQuery, 'outputs' | 'groups' | 'having' | 'order'>;

/** A field for each different expression of a grouping. */
class Slots {
  readonly entries = new Map<string, { expression: Expression; field: Field; key: boolean }>();

  add(expression: Expression, key: boolean): Expression {
    const signature = computeSignature(expression);
    if (!this.entries.has(signature)) {
      const [source = expression] = expression.op === 'min' || expression.op === 'max' ? expression.args : [];
      const field = newField({
        label: labelExpression(expression),
        type: expression.type,
        table: -1,
        dialects: [],
        text: expression.type === 'text' ? chooseTextRule([expression]) : undefined,
        like: isReference(source) ? source.field.like : undefined,
      });
      this.entries.set(signature, { expression, field, key });
    }
    return reference(this.entries.get(signature)!.field);
  }

  /** The relation's rows in groups, node by node. */
  over(relation: Relation, operators: Operators): Relation {
    const slots = [...this.entries.values()];
    const parts = relation.parts.map((part): Part => {
      assertComputes(part.site);
      const renderer = createRenderer(part);
      const list = slots.map(({ expression, key }) => {
        if (!key) return renderer.value(expression);
        const { args, under } = operators.comparable([expression], 'equal');
        return renderer.kept(args[0]!, under);
      });
      const keys = list.filter((_, at) => slots[at]!.key);
      const select = selectFrom(part, list) + (keys.length > 0 ? ` GROUP BY ${keys.join(', ')}` : '');
      const stored = (field: Field): Stored | undefined => {
        const at = slots.findIndex((slot) => slot.field === field);
        if (at < 0) return undefined;
        const source = renderer.findStored(slots[at]!.expression);
        return { ...(source?.sql === list[at] ? source : {}), sql: `g.c${at}` };
      };
      return { site: part.site, from: `(${select}) g`, where: [], readsTables: part.readsTables, stored };
    });
    return { label: 'groups', parts, keys: [], rows: relation.rows };
  }
}

/** What must hold for all the rows of a group to be on one node. Undefined where nothing says that they are. */
export function assumeGroupsTogether(
  { parts, keys }: Relation,
  groups: readonly Expression[],
): Assumption[] | undefined {
  if (parts.length === 1) return [];
  const grouped = groups.filter(isReference).map(({ field }) => field);
  const follows = (field: Field): boolean =>
    grouped.includes(field) && isRoutable(field.type) && field.text?.equality !== 'loose';
  const key = keys.find(({ fields, coversNull }) => coversNull && fields.every(follows));
  return key && assumePlaced(key);
}

/** Groups in one step. What is left to do is then in terms of the groups' fields. */
export function grouped(
  relation: Relation,
  ending: Ending,
  operators: Operators,
): { relation: Relation; ending: Ending } {
  const slots = new Slots();
  const rest = rewritten(ending, slots, operators, (aggregate) => slots.add(aggregate, false));
  // HAVING alone makes one group, which needs an aggregate to exist.
  if (slots.entries.size === 0) slots.add(operators.call('count', []), false);
  return { relation: slots.over(relation, operators), ending: { ...rest, groups: undefined } };
}

/** The first of two steps. What is left to do groups the partial results again. */
export function partlyGrouped(
  relation: Relation,
  ending: Ending,
  operators: Operators,
): { relation: Relation; ending: Ending } {
  const slots = new Slots();
  const rest = rewritten(ending, slots, operators, (aggregate) => {
    // Distinct values must meet before they are counted, so they stay apart as if they were groups.
    if (aggregate.op === 'count distinct') return { ...aggregate, args: [slots.add(aggregate.args[0]!, true)] };
    const args = [slots.add(aggregate, false)];
    if (aggregate.op !== 'count') return { ...aggregate, args };
    return operators.coalesce([{ op: 'sum', type: 'int64', args }, operators.number('0')]);
  });
  if (slots.entries.size === 0) slots.add(operators.call('count', []), false);
  return { relation: slots.over(relation, operators), ending: rest };
}

export function listExpressions({ outputs, groups = [], having, order }: Ending): Expression[] {
  return [...groups, ...having, ...[...outputs, ...order].map(({ expression }) => expression)];
}

export function fieldsAfter(ending: Ending): Field[] {
  return collectFields(listExpressions(ending));
}

function rewritten(
  ending: Ending,
  slots: Slots,
  operators: Operators,
  combine: (aggregate: Operation) => Expression,
): Ending {
  const keys = new Map<string, Expression>();
  for (const group of ending.groups!) {
    const slot = slots.add(group, true);
    keys.set(computeSignature(group), slot);
    if (group.type === 'text') keys.set(computeSignature(trimmed(group)), { op: 'trim', type: 'text', args: [slot] });
  }
  const rewrite = (expression: Expression): Expression =>
    replaced(expression, (part) => {
      if (part.op === 'avg') return rewrite(buildQuotient(part, operators));
      if (isAggregate(part)) return combine(part as Operation);
      const key = keys.get(computeSignature(part));
      if (key || !isReference(part)) return key;
      throw invalidQuery(
        `${part.field.label} is neither grouped nor in an aggregate.`,
        'Add it to GROUP BY, or to a DISTINCT result.',
      );
    });
  return {
    groups: ending.groups!.map(rewrite),
    having: ending.having.map(rewrite),
    outputs: ending.outputs.map((output) => ({ ...output, expression: rewrite(output.expression) })),
    order: ending.order.map((term) => ({ ...term, expression: rewrite(term.expression) })),
  };
}

/** An average is the whole sum over the whole count, never an average of averages. */
function buildQuotient({ type, args }: Operation, operators: Operators): Expression {
  const [sum, count] = ['sum', 'count'].map((name) => operators.call(name, args)) as [Operation, Operation];
  return { op: isFloat(type) ? '/' : 'mean', type, args: [sum, count] };
}
