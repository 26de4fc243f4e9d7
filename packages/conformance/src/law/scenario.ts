import fc from 'fast-check';
import type { Strategy } from '@querybasket/core';
import type { TextFormat } from '../routes.js';

/** Picks from a list that is not known yet, so that one scenario suits any engine and shrinks well. */
export type Choice = number;

export function pick<Item>(items: readonly Item[], choice: Choice): Item {
  return items[choice % items.length]!;
}

export interface ColumnPlan {
  kind: Choice;
  nullShare: number;
  /** Few values make ties. */
  ordinaryValues: number;
  edgeShare: number;
  /** Above 1, most rows take the first few values. */
  skew: number;
}

export interface TablePlan {
  columns: ColumnPlan[];
  rows: number;
  seed: number;
  constraint: 'id' | 'primary' | 'unique' | 'index' | 'none';
  keyColumns: Choice[];
  storage: Choice;
  analysed: boolean;
  /** Rows are deleted after the statistics are gathered. */
  holes: boolean;
}

export const SOURCES = ['table', 'cte', 'derived', 'view', 'union', 'join', 'left', 'reversed', 'repeating'] as const;

export interface QueryPlan {
  source: (typeof SOURCES)[number];
  /** Every column, or these. */
  outputs: Choice[] | undefined;
  /** Outputs take each other's names. */
  swapNames: boolean;
  filter: { form: Choice; column: Choice } | undefined;
  order: { column: Choice; form: Choice; descending: boolean; nulls: Choice }[];
  /** Orders by the table's key instead, in the direction of the first term. */
  orderByKey: boolean;
}

export interface Scenario {
  table: TablePlan;
  query: QueryPlan;
  strategy: Strategy | 'auto';
  /** Outputs that the user names as the key. */
  key: Choice[] | undefined;
  pages: number;
  concurrency: number;
  format: TextFormat;
}

const choice = fc.nat(999);

/** The first value is what a failure shrinks to. Repeat a value to make it likelier. */
const among = fc.constantFrom;

function sometimes<Item>(item: fc.Arbitrary<Item>, percent: number): fc.Arbitrary<Item | undefined> {
  return fc.oneof({ arbitrary: fc.constant(undefined), weight: 100 - percent }, { arbitrary: item, weight: percent });
}

const table: fc.Arbitrary<TablePlan> = fc.record({
  columns: fc.array(
    fc.record({
      kind: choice,
      nullShare: among(0, 0.1, 0.5),
      ordinaryValues: among(3, 20, 10_000),
      edgeShare: among(0, 0.3, 0.9),
      skew: among(1, 6),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  rows: fc.oneof(
    { arbitrary: fc.nat(5), weight: 1 },
    { arbitrary: fc.integer({ min: 6, max: 300 }), weight: 12 },
    { arbitrary: fc.integer({ min: 301, max: 2_500 }), weight: 3 },
  ),
  seed: fc.nat(),
  constraint: among('none', 'id', 'id', 'primary', 'primary', 'unique', 'index'),
  keyColumns: fc.array(choice, { minLength: 1, maxLength: 3 }),
  storage: choice,
  analysed: fc.boolean(),
  holes: fc.boolean(),
});

function query(sources: readonly QueryPlan['source'][], orderedPercent: number): fc.Arbitrary<QueryPlan> {
  const term = fc.record({ column: choice, form: choice, descending: fc.boolean(), nulls: choice });
  return fc.record({
    source: among(...sources),
    outputs: sometimes(fc.array(choice, { minLength: 1, maxLength: 4 }), 40),
    swapNames: among(false, false, false, true),
    filter: sometimes(fc.record({ form: choice, column: choice }), 40),
    order: sometimes(fc.array(term, { minLength: 1, maxLength: 3 }), orderedPercent).map((terms) => terms ?? []),
    orderByKey: among(false, false, true),
  });
}

function scenarioOf(
  strategy: Scenario['strategy'],
  plan: fc.Arbitrary<QueryPlan>,
  keyPercent: number,
): fc.Arbitrary<Scenario> {
  return fc.record({
    table,
    query: plan,
    strategy: fc.constant(strategy),
    key: sometimes(fc.array(choice, { minLength: 1, maxLength: 3 }), keyPercent),
    pages: among(2, 1, 3, 4, 5, 7, 12),
    concurrency: among(1, 2, 3),
    format: among('csv', 'jsonl'),
  });
}

const anySource = ['table', 'table', 'table', ...SOURCES] as const;

/** Each strategy mostly meets queries that it can split, and sometimes those that it must decline. */
export const scenarios: fc.Arbitrary<Scenario> = fc.oneof(
  { arbitrary: scenarioOf('auto', query(anySource, 50), 30), weight: 6 },
  { arbitrary: scenarioOf('key', query(anySource, 30), 60), weight: 5 },
  { arbitrary: scenarioOf('offset', query(anySource, 60), 0), weight: 4 },
  { arbitrary: scenarioOf('physical', query(['table'], 0), 0), weight: 4 },
  { arbitrary: scenarioOf('physical', query(anySource, 40), 0), weight: 1 },
  { arbitrary: scenarioOf('stream', query(anySource, 50), 0), weight: 1 },
);
