import { QueryBasketError, uniqueNames } from '@querybasket/core/engine';
import type { Node, ResTarget, SortBy } from 'libpg-query';
import { convert, readPath, type Names } from './convert.js';
import {
  splitConjuncts,
  isAggregate,
  isConstant,
  isLiteral,
  flattenExpression,
  reference,
  computeSignature,
  type Expression,
  type Field,
} from './expression.js';
import type { Operators } from './operators.js';
import type { Parsed } from './parse.js';
import { invalidQuery, unsupported } from './refusal.js';

/** A table in FROM, as names see it. */
export interface NamedTable {
  alias: string;
  columns: readonly string[];
  field(column: string): Field;
}

export interface SortTerm {
  expression: Expression;
  descending: boolean;
  /** Undefined where the query does not say. */
  nullsFirst?: boolean;
}

export interface Output {
  name: string;
  expression: Expression;
}

export interface BoundQuery {
  /** By table: the conditions of its LEFT JOIN, or undefined for an inner one. */
  leftJoins: (Expression[] | undefined)[];
  /** WHERE, and the ON of inner joins. */
  conditions: Expression[];
  outputs: Output[];
  /** Undefined where rows are not grouped; empty for one group of all. */
  groups?: Expression[];
  having: Expression[];
  order: SortTerm[];
  offset: number;
  limit?: number;
}

export function bind(
  { select, from, spelling }: Parsed,
  tables: readonly NamedTable[],
  operators: Operators,
): BoundQuery {
  const repeated = tables.find(({ alias }, at) => tables.findIndex((table) => table.alias === alias) < at);
  if (repeated) throw invalidQuery(`FROM names "${repeated.alias}" twice.`, 'Give each its own alias.');
  const among = (visible: readonly NamedTable[]): Names => ({ operators, column: (path) => columnAt(visible, path) });
  const names = among(tables);
  const bindConditions = (node: Node | undefined, scope: Names): Expression[] =>
    node ? splitConjuncts(convert(node, scope)) : [];

  const outputs = select.targetList!.flatMap((node): Output[] => {
    const { name, val } = (node as { ResTarget: ResTarget }).ResTarget;
    const path = 'ColumnRef' in val! ? readPath(val.ColumnRef) : [];
    if (path.at(-1) === '') {
      return qualified(tables, path).flatMap((table) =>
        table.columns.map((column) => ({ name: column, expression: reference(table.field(column)) })),
      );
    }
    const expression = convert(val!, names);
    const own =
      path.length > 0 ? findMatches(tables, path)[0]!.column : 'FuncCall' in val! ? expression.op.split(' ')[0]! : '';
    return [{ name: name === undefined ? own : spelling(name), expression }];
  });
  const outputNamed = ([name, ...more]: string[]): Expression | undefined => {
    const found = more.length > 0 ? [] : closest(outputs, name!, (output) => output.name);
    if (new Set(found.map(({ expression }) => computeSignature(expression))).size > 1) throw ambiguous(name!);
    return found[0]?.expression;
  };
  // In GROUP BY and HAVING a table's column hides an output of the same name.
  const withOutputs: Names = {
    operators,
    column: (path) => (findMatches(tables, path).length === 0 && outputNamed(path)) || names.column(path),
  };
  const term = (node: Node): Expression => {
    const expression = convert(node, withOutputs);
    if (!('A_Const' in node) || !node.A_Const.ival) return expression;
    const position = node.A_Const.ival.ival ?? 0;
    if (outputs[position - 1]) return outputs[position - 1]!.expression;
    throw invalidQuery(`The result has no column ${position}.`);
  };
  const order = (select.sortClause ?? []).map((item): SortTerm => {
    const { node, sortby_dir: direction, sortby_nulls: nulls } = (item as { SortBy: SortBy }).SortBy;
    if (direction === 'SORTBY_USING') throw unsupported('ORDER BY … USING');
    return {
      expression: ('ColumnRef' in node! && outputNamed(readPath(node.ColumnRef))) || term(node!),
      descending: direction === 'SORTBY_DESC',
      nullsFirst: nulls === 'SORTBY_NULLS_DEFAULT' ? undefined : nulls === 'SORTBY_NULLS_FIRST',
    };
  });

  const ons = from.map(({ on, sees }, at) => bindConditions(on, among(tables.slice(sees, at + 1))));
  const where = bindConditions(select.whereClause, names);
  const having = bindConditions(select.havingClause, withOutputs);
  const shown = outputs.map(({ expression }) => expression);
  let groups = select.groupClause?.map(term);
  if (hasAggregate([...ons.flat(), ...where, ...(groups ?? [])])) {
    throw invalidQuery('An aggregate is in ON, WHERE or GROUP BY.', 'Put the condition in HAVING.');
  }
  if (having.length > 0 || hasAggregate([...shown, ...order.map(({ expression }) => expression)])) groups ??= [];
  if (select.distinctClause) {
    if (Object.keys(select.distinctClause[0]!).length > 0) throw unsupported('DISTINCT ON');
    if (groups) throw unsupported('DISTINCT together with GROUP BY or aggregates');
    groups = shown;
  }
  if (groups?.length && groups.every(isConstant)) throw unsupported('grouping by constants alone');
  if (select.limitOption === 'LIMIT_OPTION_WITH_TIES') throw unsupported('WITH TIES');

  const unique = uniqueNames(outputs.map(({ name }) => name));
  return {
    leftJoins: from.map(({ left }, at) => (left ? ons[at] : undefined)),
    conditions: [...ons.filter((_, at) => !from[at]!.left).flat(), ...where],
    outputs: shown.map((expression, at) => ({ name: unique[at]!, expression })),
    groups: groups?.filter((group) => !isConstant(group)),
    having,
    order: order.filter(({ expression }) => !isConstant(expression)),
    offset: readCount(select.limitOffset, names) ?? 0,
    limit: readCount(select.limitCount, names),
  };
}

/** Those of exactly that name, or else those that differ from it in letter case. */
export function closest<Item>(items: readonly Item[], name: string, describeCollation: (item: Item) => string): Item[] {
  const exact = items.filter((item) => describeCollation(item) === name);
  return exact.length > 0
    ? exact
    : items.filter((item) => describeCollation(item).toLowerCase() === name.toLowerCase());
}

function qualified(tables: readonly NamedTable[], path: readonly string[]): readonly NamedTable[] {
  if (path.length === 1) return tables;
  const alias = path.slice(0, -1).join('.');
  const found = closest(tables, alias, (table) => table.alias);
  if (found.length > 0) return found;
  throw invalidQuery(
    `There is no table "${alias}" here.`,
    `Use one of: ${tables.map((table) => table.alias).join(', ')}.`,
  );
}

function findMatches(tables: readonly NamedTable[], path: readonly string[]): { table: NamedTable; column: string }[] {
  return qualified(tables, path).flatMap((table) =>
    closest(table.columns, path.at(-1)!, String).map((column) => ({ table, column })),
  );
}

function columnAt(tables: readonly NamedTable[], path: readonly string[]): Expression {
  const [found, other] = findMatches(tables, path);
  if (other) throw ambiguous(path.join('.'));
  if (found) return reference(found.table.field(found.column));
  const known = qualified(tables, path).flatMap(({ alias, columns }) => columns.map((column) => `${alias}.${column}`));
  throw new QueryBasketError('UNKNOWN_COLUMN', `There is no column "${path.join('.')}".`, {
    remedy: `Name one of: ${known.join(', ')}.`,
  });
}

function ambiguous(name: string): QueryBasketError {
  return invalidQuery(`"${name}" could be more than one column.`, "Put its table's name or alias before it.");
}

function hasAggregate(expressions: readonly Expression[]): boolean {
  return expressions.flatMap(flattenExpression).some(isAggregate);
}

function readCount(node: Node | undefined, names: Names): number | undefined {
  const value = node && convert(node, names);
  if (!value || (isLiteral(value) && value.text === null)) return undefined;
  if (isLiteral(value) && /^\d{1,15}$/.test(value.text!)) return Number(value.text);
  throw invalidQuery('LIMIT and OFFSET take a whole number of up to 15 digits.');
}
