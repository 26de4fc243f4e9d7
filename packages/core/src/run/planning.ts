import { availableParallelism } from 'node:os';
import type { Connections } from '../connections/connections.js';
import type { Reader } from '../connections/reader.js';
import type { Plan } from '../contracts/basket.js';
import type { ReadOptions } from '../contracts/database.js';
import { concurrencyOf } from '../options.js';
import type { Operation } from '../scope.js';
import { isPlan } from '../split/basket.js';
import type { PlanRequest } from '../split/subject.js';

/** Below this, starting threads takes longer than they save. */
const THREADS_FROM_ROWS = 50_000;

/** One thread decodes about as fast as two server processes send. */
const LIGHT_CONNECTIONS_A_THREAD = 2;
/** Light work is so quick that it takes this many rows to repay a core for starting one thread. */
const LIGHT_ROWS_A_START = 1_000_000;

export interface StartOptions extends ReadOptions {
  /** Pages will be read by other processes. */
  acrossMachines?: boolean;
  /** What is done with the batches costs little. */
  lightWork?: boolean;
  /** An earlier run's snapshot, to join if it still stands. */
  token?: string;
}

export async function planOrCheck(reader: Reader, source: Plan | PlanRequest, signal: AbortSignal): Promise<Plan> {
  return isPlan(source) ? { ...source, database: await reader.check(source, signal) } : reader.plan(source, signal);
}

export function wantsThreads(
  { dialect }: Connections,
  { pages, estimatedRows = Infinity }: Plan,
  options: StartOptions,
): boolean {
  if (options.threads !== undefined) return options.threads;
  const readers = Math.min(pages.length, concurrencyOf(options));
  if (!options.lightWork || dialect.blocking) return readers > 1 && estimatedRows >= THREADS_FROM_ROWS;
  const startsACore = Math.ceil(readers / availableParallelism());
  return readers > LIGHT_CONNECTIONS_A_THREAD && estimatedRows >= startsACore * LIGHT_ROWS_A_START;
}

/** A queue's worker must keep renewing its locks, so there a blocking driver plans on a thread. */
export async function planWith(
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
