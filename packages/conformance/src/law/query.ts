import type { Family } from '../cells.js';
import type { Vocabulary } from '../subject.js';
import { pick, type QueryPlan } from './scenario.js';
import { integerKind, type TableColumn, type Tables } from './tables.js';

export interface BuiltQuery {
  sql: string;
  /** For an ordered query: its rows in order, with a last column that ranks them, so the server says which tie. */
  ranked: string | undefined;
  /** Without its ORDER BY. */
  unordered: string;
  /** Its first column has an order. */
  sortsByFirst: boolean;
  names: string[];
  families: Family[];
}

interface Source {
  prefix?: string;
  from: string;
  /** Named with their qualifiers. */
  columns: TableColumn[];
}

interface Term {
  /** As the query spells it. */
  written: string;
  /** Over the source's columns. */
  expression: string;
}

export function queryOf(plan: QueryPlan, tables: Tables, vocabulary: Vocabulary): BuiltQuery {
  const { prefix = '', from, columns } = sourceOf(plan.source, tables, vocabulary);
  const outputs = plan.outputs?.map((at) => pick(columns, at)) ?? columns;
  const ownNames = outputs.map(({ name }) => name.slice('t.'.length));
  const names = (plan.swapNames ? [...ownNames.slice(1), ownNames[0]!] : ownNames).map((name, at, all) =>
    all.indexOf(name) === at ? name : `again${at}`,
  );
  const isAmbiguous = (own: string): boolean => columns.filter(({ name }) => name.endsWith(`.${own}`)).length > 1;
  const list = outputs
    .map(({ name }, at) => (names[at] === ownNames[at] && !isAmbiguous(names[at]!) ? name : `${name} AS ${names[at]}`))
    .join(', ');
  const sortable = columns.filter(({ kind }) => !kind.unsortable);
  const where = plan.filter ? ` WHERE ${pick(filtersOn(pick(sortable, plan.filter.column)), plan.filter.form)}` : '';

  const [first] = plan.order;
  const keyOrder = first && plan.orderByKey ? tables.key.map(({ name }) => `t.${name}`) : [];
  const order =
    keyOrder.length > 0
      ? keyOrder.map((name) => ({ ...first!, name }))
      : plan.order.map((term) => ({ ...term, name: pick(sortable, term.column).name }));
  const terms = order
    // Some engines refuse a column that is named twice.
    .filter(({ name }, at) => order.findIndex((other) => other.name === name) === at)
    .map(({ name, form, descending, nulls }): Term => {
      const position = outputs.findIndex((output) => output.name === name);
      const { written, expression } = pick(termsOn(name, position, names), form);
      const direction =
        `${descending ? ' DESC' : ''} ${pick(['', '', ...(vocabulary.nullOrders ?? [])], nulls)}`.trimEnd();
      const ranked = columns.find((column) => column.name === name)?.kind.rankedBy?.(expression) ?? expression;
      return { written: written + direction, expression: ranked + direction };
    });

  const sql = `${prefix}SELECT ${list} FROM ${from}${where}`;
  const families = outputs.map(({ kind }) => kind.family);
  const common = { unordered: sql, sortsByFirst: !outputs[0]!.kind.unsortable, names, families };
  if (terms.length === 0) return { ...common, sql, ranked: undefined };
  const rank = `DENSE_RANK() OVER (ORDER BY ${terms.map(({ expression }) => expression).join(', ')})`;
  return {
    ...common,
    sql: `${sql} ORDER BY ${terms.map(({ written }) => written).join(', ')}`,
    ranked: `${prefix}SELECT ${outputs.map(({ name }, at) => `${name} AS o${at}`).join(', ')}, ${rank} AS place FROM ${from}${where} ORDER BY place`,
  };
}

function sourceOf(source: QueryPlan['source'], tables: Tables, vocabulary: Vocabulary): Source {
  const { main, side, view } = tables;
  const qualified = (qualifier: string): TableColumn[] =>
    tables.columns.map(({ name, kind }) => ({ name: `${qualifier}.${name}`, kind }));
  const columns = qualified('t');
  const joined = [...['s.id', 's.grp'].map((name) => ({ name, kind: integerKind(vocabulary) })), ...columns];
  const sources: Record<QueryPlan['source'], Source> = {
    table: { from: `${main} t`, columns },
    view: { from: `${view} t`, columns },
    derived: { from: `(SELECT * FROM ${main}) t`, columns },
    cte: { prefix: `WITH w AS (SELECT * FROM ${main} WHERE fk <> 1) `, from: 'w t', columns },
    union: { from: `(SELECT * FROM ${main} UNION ALL SELECT * FROM ${main} WHERE fk < 3) t`, columns },
    join: { from: `${main} t JOIN ${side} s ON s.id = t.fk`, columns: joined },
    left: { from: `${main} t LEFT JOIN ${side} s ON s.id = t.fk`, columns: joined },
    reversed: { from: `${side} s LEFT JOIN ${main} t ON s.id = t.fk + 3`, columns: joined },
    repeating: { from: `${main} t JOIN ${side} s ON s.grp = t.fk OR s.id = t.fk`, columns: joined },
  };
  return sources[source];
}

function filtersOn({ name, kind }: TableColumn): string[] {
  const value = kind.nth?.(1) ?? [kind.edges[0]].flat()[0];
  return [
    `${name} IS NOT NULL`,
    `${name} >= ${value}`,
    `${name} <> ${value} OR ${name} IS NULL`,
    't.fk < 2 OR t.fk > 4',
    `NOT (t.fk = 2 AND ${name} IS NULL)`,
  ];
}

function termsOn(column: string, position: number, names: readonly string[]): Term[] {
  const references = position < 0 ? [column, column] : [column, String(position + 1), names[position]!];
  const expressions = [column === 't.fk' ? '(t.fk - 3) * (t.fk - 3)' : `CASE WHEN t.fk > 2 THEN ${column} END`];
  return [
    ...references.map((written) => ({ written, expression: column })),
    ...expressions.map((expression) => ({ written: expression, expression })),
  ];
}
