import { QueryBasketError, shouldRetry, toPlainError, type PlainError } from '@querybasket/core/engine';
import { WaitingError, type Job } from 'bullmq';
import { isRedisError, queueUnavailable } from '../redis.js';
import type { WorkerContext } from './context.js';

/** How often work in progress asks whether it is still wanted. Asking cannot miss a message, as listening can. */
const WATCH_INTERVAL_MS = 200;
const MAX_STALLS = 5;

/** Aborts `controller` once `wanted` says no. Aborting it ends the watch. */
export function watch(controller: AbortController, wanted: () => Promise<boolean>): void {
  const ask = async (): Promise<void> => {
    if (!(await wanted().catch(() => true))) controller.abort();
    if (!controller.signal.aborted) timer.refresh();
  };
  const timer = setTimeout(() => void ask(), WATCH_INTERVAL_MS).unref();
  controller.signal.addEventListener('abort', () => clearTimeout(timer));
}

export function willRetry(failure: PlainError, { attemptsMade }: Job): boolean {
  return shouldRetry(failure, attemptsMade + 1);
}

/** In place of BullMQ's own limit, which would fail the job without telling its run. */
export function assertFewStalls({ stalledCounter }: Job): void {
  if (stalledCounter <= MAX_STALLS) return;
  throw new QueryBasketError('WORKER_LOST', `Workers died or froze ${stalledCounter} times during the same job.`, {
    remedy: "Check the workers' memory and logs, and that no task blocks the event loop. Then retry the run.",
  });
}

/** A worker that must leave puts its job back, at the cost of no attempt. */
export async function handBackIfLeaving({ leaving }: WorkerContext, job: Job): Promise<void> {
  if (!leaving.aborted) return;
  await job.moveToWait(job.token);
  throw new WaitingError();
}

/** Redis's own trouble, such as being full or busy, is worth another attempt. */
export function plainFailure({ redis }: WorkerContext, error: unknown): PlainError {
  return toPlainError(isRedisError(error) ? queueUnavailable(redis, error) : error);
}

/** BullMQ keeps a job's error after its run has expired, and a message can quote a value. */
export function describeForQueue({ code }: PlainError): string {
  return `${code}. The run's status and the worker's log have the message.`;
}

export function workLost(fault: string): QueryBasketError {
  return new QueryBasketError('WORKER_LOST', fault, {
    remedy:
      "Check that nothing else removes jobs, and that Redis's maxmemory-policy is noeviction. Then retry the run.",
    transient: true,
  });
}
