import type { Database, ExtractOptions, Query, Row } from '@querybasket/core';
import {
  asRecordBatches,
  asRows,
  checkReadOptions,
  invalidOption,
  scopeOf,
  warn,
  type Batch,
  type Column,
} from '@querybasket/core/internal';
import type { RecordBatch } from 'apache-arrow';
import { checkLayout, type Layout } from './layout/layout.js';
import { closeIdle, type Context, type Databases } from './nodes.js';
import { STRATEGIES, type Explanation, type JoinPlan, type JoinRequest, type JoinStrategy } from './plan/plan.js';
import { planJoin } from './plan/planner.js';
import { sqlOf, type JoinQuery } from './query/parse.js';
import { distribute, type DistributeOptions, type DistributeSummary } from './run/distribute.js';
import type { Movement } from './run/move.js';
import { runPlan, writeResult } from './run/run.js';

export interface ClusterOptions extends Layout {
  /** They stay open: close them yourself. */
  nodes: Databases;
}

export interface JoinOptions {
  /** For every join of the query. By default each is chosen by the bytes that it would move. */
  strategy?: JoinStrategy | 'auto';
  /** Compare text character for character, although its collation ignores case or accents. */
  exactText?: boolean;
  /** Pages read at once from each node. */
  concurrency?: number;
  signal?: AbortSignal;
  /** Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
  /** Called with the rows that went from one node to another, once they have arrived. */
  onMovement?: (movement: Movement) => void;
}

export interface JoinSummary extends Explanation {
  rows: number;
  bytes: number;
  movements: Movement[];
}

export interface Cluster {
  /** Writes nothing, and reads only a sample of each table. */
  explain(query: JoinQuery, options?: JoinOptions): Promise<Explanation>;
  read(query: JoinQuery, options?: JoinOptions): AsyncGenerator<RecordBatch, void>;
  rows(query: JoinQuery, options?: JoinOptions): AsyncGenerator<Row, void>;
  extract(
    query: JoinQuery,
    options: JoinOptions & Pick<ExtractOptions, 'to' | 'format' | 'overwrite'>,
  ): Promise<JoinSummary>;
  /** Makes one of the cluster's tables from a query's rows, on all of its nodes or on none. */
  distribute(source: Database, query: Query, options: DistributeOptions): Promise<DistributeSummary>;
}

/** Logging in costs more than most of a join's steps. */
const LINGER_MS = 5_000;

export function createCluster(cluster: ClusterOptions): Cluster {
  const { nodes = {}, tables, readOnly } = cluster ?? {};
  Object.values(nodes).forEach(scopeOf);
  const layout = checkLayout({ tables, readOnly }, Object.keys(nodes));

  const contextOf = (options: JoinOptions): Context => {
    const { signal = new AbortController().signal, concurrency, onWarning } = options;
    checkReadOptions({ signal, concurrency, onWarning });
    return { nodes, signal, concurrency, lingerMs: LINGER_MS, warn: (message) => warn({ onWarning }, message) };
  };
  const prepare = async (query: JoinQuery, options: JoinOptions): Promise<[Context, JoinPlan]> => {
    const context = contextOf(options);
    const plan = await planJoin(context, requestOf(layout, query, options), true);
    plan.warnings.forEach((warning) => context.warn(warning));
    return [context, plan];
  };
  const closing = <Result>(work: () => Promise<Result>): Promise<Result> => work().finally(() => closeIdle(nodes));
  async function* resultAs<Item>(
    convert: (columns: readonly Column[], batches: AsyncGenerator<Batch>) => AsyncIterable<Item>,
    query: JoinQuery,
    options: JoinOptions,
  ): AsyncGenerator<Item, void> {
    try {
      const [context, plan] = await prepare(query, options);
      yield* convert(plan.result.columns, runPlan(context, plan, options.onMovement));
    } finally {
      await closeIdle(nodes);
    }
  }

  return {
    explain: (query, options = {}) =>
      closing(async () => explanationOf(await planJoin(contextOf(options), requestOf(layout, query, options), false))),
    read: (query, options = {}) => resultAs(asRecordBatches, query, options),
    rows: (query, options = {}) => resultAs(asRows, query, options),
    extract: (query, options) =>
      closing(async () => {
        const { to, format, overwrite, signal, onMovement } = options;
        const [context, plan] = await prepare(query, options);
        const movements: Movement[] = [];
        const batches = runPlan(context, plan, (movement) => {
          movements.push(movement);
          onMovement?.(movement);
        });
        return {
          ...explanationOf(plan),
          ...(await writeResult(plan, batches, { to, format, overwrite, signal })),
          movements,
        };
      }),
    distribute: (source, query, options) =>
      closing(async () => {
        checkReadOptions(options);
        return distribute(contextOf({ ...options, strategy: undefined }), layout, source, query, options);
      }),
  };
}

export function requestOf(
  layout: Layout,
  query: JoinQuery,
  { strategy = 'auto', exactText }: JoinOptions,
): JoinRequest {
  if (strategy !== 'auto' && !STRATEGIES.includes(strategy)) {
    throw invalidOption('That is not a strategy for a join.', `Use auto, ${STRATEGIES.join(', ')}.`);
  }
  return { sql: sqlOf(query), layout, strategy: strategy === 'auto' ? undefined : strategy, exactText };
}

export function explanationOf({ joins, merge, warnings }: JoinPlan): Explanation {
  return { joins, merge, warnings };
}
