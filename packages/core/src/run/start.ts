import type { Connections } from '../connections/connections.js';
import type { LocalReader } from '../connections/local-reader.js';
import type { Reader } from '../connections/reader.js';
import type { Held, Instant } from '../consistency/instant.js';
import { pinAlone, pinShared, type PinRequest } from '../consistency/pin.js';
import { unpinned } from '../consistency/unpinned.js';
import type { Plan, Statement } from '../contracts/basket.js';
import type { Query, ReadOptions } from '../contracts/database.js';
import type { Session } from '../contracts/dialect.js';
import type { Column } from '../contracts/values.js';
import { hasCode, QueryBasketError } from '../errors.js';
import { concurrencyOf, invalidOption, planRequest, warn } from '../options.js';
import { limitSnapshotAge, type Operation } from '../scope.js';
import { isPlan, parsePlan } from '../split/basket.js';
import { outputColumns } from '../split/schema.js';
import type { PlanRequest } from '../split/subject.js';
import { toStatement } from '../sql/parameters.js';

/** Below this, starting threads takes longer than they save. */
const THREADS_FROM_ROWS = 50_000;

/** One thread decodes about as fast as two server processes send. */
const LIGHT_CONNECTIONS_A_THREAD = 2;

export interface StartOptions extends ReadOptions {
  /** Pages will be read by other processes. */
  acrossMachines?: boolean;
  /** What is done with the batches costs little. */
  lightWork?: boolean;
  /** An earlier run's snapshot, to join if it still stands. */
  token?: string;
}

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

async function planOrCheck(reader: Reader, source: Plan | PlanRequest, signal: AbortSignal): Promise<Plan> {
  return isPlan(source) ? { ...source, database: await reader.check(source, signal) } : reader.plan(source, signal);
}

function wantsThreads(
  { dialect }: Connections,
  { pages, estimatedRows = Infinity }: Plan,
  options: StartOptions,
): boolean {
  const connectionsAThread = options.lightWork && !dialect.blocking ? LIGHT_CONNECTIONS_A_THREAD : 1;
  const parallel = Math.min(pages.length, concurrencyOf(options)) > connectionsAThread;
  return options.threads ?? (parallel && estimatedRows >= THREADS_FROM_ROWS);
}

/** A queue's worker must keep renewing its locks, so there a blocking driver plans on a thread. */
async function planWith(
  operation: Operation,
  lead: Reader,
  source: Plan | PlanRequest,
  options: StartOptions,
): Promise<Plan> {
  const { scope, signal } = operation;
  const apart = options.acrossMachines && scope.connections.dialect.blocking && !isPlan(source);
  const planner = apart ? await scope.connections.openSpare({ threaded: true, signal }) : undefined;
  try {
    return await planOrCheck(planner ?? lead, source, signal);
  } finally {
    await planner?.close();
  }
}

async function planAndPin(operation: Operation, source: Plan | PlanRequest, options: StartOptions): Promise<Pinned> {
  if (options.consistency === 'page') {
    const { strategy } = source;
    if (strategy === 'physical' || strategy === 'offset') {
      throw invalidOption(
        `Without a snapshot, ${strategy} pages can lose or repeat rows.`,
        'Use key pages, or --consistency snapshot.',
      );
    }
    if (!isPlan(source))
      source = { ...source, only: { pages: 'key', because: 'page consistency allows only key pages' } };
  }
  const lead = await operation.scope.connections.openLocal(operation, {
    session: isPlan(source) ? source.session : undefined,
  });
  try {
    return await chooseInstant(operation, lead, source, await planWith(operation, lead, source, options), options);
  } catch (error) {
    await lead.close();
    throw error;
  }
}

interface Pinned {
  plan: Plan;
  instant: Instant;
}

/** The consistency table. */
async function chooseInstant(
  operation: Operation,
  lead: LocalReader,
  source: Plan | PlanRequest,
  plan: Plan,
  options: StartOptions,
): Promise<Pinned> {
  const { connections } = operation.scope;
  const { signal } = operation;
  const { consistency = 'auto', acrossMachines } = options;
  const request: PinRequest = {
    connections,
    lead,
    signal,
    session: connections.sessionWith(plan.session),
    queries: [plan.query],
    plan,
    readers: Math.min(concurrencyOf(options), plan.pages.length),
    threaded: wantsThreads(connections, plan, options),
    mayLock: consistency === 'snapshot',
    use: acrossMachines ? 'machines' : 'run',
    token: options.token,
  };
  const free = (plan: Plan, mode: Held['mode'], reason: string): Pinned => ({
    plan,
    instant: unpinned(connections, lead, { mode, reason }),
  });
  const alone = async (): Promise<Instant | undefined> => {
    try {
      return acrossMachines ? undefined : await pinAlone(request);
    } catch (error) {
      if (!hasCode(error, 'SNAPSHOT_UNAVAILABLE')) throw error;
      await lead.end();
      return undefined;
    }
  };
  const oneStatement = async (plan: Plan): Promise<Pinned> => {
    if (lead.executor.snapshots.perStatement) return free(plan, 'snapshot', 'One statement read everything.');
    const instant = consistency === 'page' ? undefined : await alone();
    if (instant) return { plan, instant };
    if (consistency === 'snapshot') throw noSnapshot('even one statement may see rows change on this database');
    return free(plan, 'page', 'One statement read everything, without a snapshot.');
  };
  const byPrimaryKey = (plan: Plan, because: string): Pinned => {
    warn(options, `Each page sees its own instant, because ${because}. A row that keeps its primary key appears once.`);
    return free(plan, 'page', `Each primary-key page saw its own instant, because ${because}.`);
  };

  if (plan.pages.length === 1) return oneStatement(plan);
  if (consistency === 'page') return free(plan, 'page', 'Each page saw its own instant, as was asked.');
  const shared = await pinShared(request);
  if (!('unavailable' in shared)) return { plan, instant: shared };

  const because = shared.unavailable;
  if (consistency === 'auto' && plan.key?.primary) return byPrimaryKey(plan, because);
  if (isPlan(source) || source.key || source.strategy !== 'auto') {
    // These pages were asked for, so they are read in turn rather than replaced.
    const instant = await alone();
    if (instant) return { plan, instant };
    if (isPlan(source)) throw noSnapshot(because);
  }
  const replanned = await planWith(
    operation,
    lead,
    { ...source, only: { pages: consistency === 'auto' ? 'primaryKey' : 'none', because } },
    options,
  );
  return replanned.pages.length === 1 ? oneStatement(replanned) : byPrimaryKey(replanned, because);
}

export function noSnapshot(because: string): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_UNAVAILABLE', `The rows cannot be read at one instant, because ${because}.`, {
    remedy: "Use --consistency page with key pages, or see the dialect's page in the manual for what a snapshot needs.",
  });
}
