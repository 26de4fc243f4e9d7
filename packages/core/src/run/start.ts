import type { Reader } from '../connections/reader.js';
import type { Instant } from '../consistency/instant.js';
import type { Plan, Statement } from '../contracts/basket.js';
import type { Query, ReadOptions } from '../contracts/database.js';
import type { Session } from '../contracts/dialect.js';
import type { Column } from '../contracts/values.js';
import { concurrencyOf, planRequest, warn } from '../options.js';
import { limitSnapshotAge, type Operation } from '../scope.js';
import { isPlan, parsePlan } from '../split/basket.js';
import { outputColumns } from '../split/schema.js';
import type { PlanRequest } from '../split/subject.js';
import { toStatement } from '../sql/parameters.js';
import { planAndPin } from './consistency-table.js';
import { planOrCheck, wantsThreads, type StartOptions } from './planning.js';

/** A plan, and the instant that it is read at. */
export interface Run {
  operation: Operation;
  options: ReadOptions;
  plan: Plan;
  columns: Column[];
  instant: Instant;
  threaded: boolean;
}

/** Plans a query, or checks a basket, and holds its instant while `work` runs. */
export async function withRun<T>(
  operation: Operation,
  query: Query,
  options: StartOptions,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const { snapshot, connections } = operation.scope;
  const source = isPlan(query)
    ? parsePlan(query, connections.dialect.name)
    : {
        ...planRequest(toStatement(query), options, false),
        readers: options.acrossMachines ? undefined : concurrencyOf(options),
      };
  const { plan, instant } = snapshot
    ? { plan: await planInSnapshot(operation, source), instant: snapshot }
    : await planAndPin(operation, source, options);
  try {
    if (!snapshot && instant.held.mode === 'snapshot') limitSnapshotAge(operation);
    if (!isPlan(source)) plan.warnings.forEach((warning) => warn(options, warning));
    const columns = outputColumns(plan.schema, options.types);
    return await work({
      operation,
      options,
      plan,
      columns,
      instant,
      threaded: wantsThreads(connections, plan, options),
    });
  } finally {
    if (!snapshot) await instant.close();
  }
}

/** Lends one connection: of the scope's snapshot, if it has one. */
export async function withReader<T>(
  operation: Operation,
  { query, session }: { query: Statement; session?: Session },
  work: (reader: Reader) => Promise<T>,
): Promise<T> {
  const { scope, signal, patient } = operation;
  const { snapshot } = scope;
  if (!snapshot) return scope.connections.borrow(operation, work);
  const reader = (await snapshot.take({ query, session, signal, patient, threaded: false, need: 'wait' }))!;
  try {
    return await work(reader);
  } finally {
    await snapshot.give(reader);
  }
}

function planInSnapshot(operation: Operation, source: Plan | PlanRequest): Promise<Plan> {
  return withReader(operation, source, (reader) => planOrCheck(reader, source, operation.signal));
}
