import { QueryBasketError } from '@querybasket/core/internal';
import type { Job } from 'bullmq';
import type { Linked } from '../link.js';
import type { Monitor } from './monitor.js';

/** How often work in progress asks whether it is still wanted. Asking cannot miss a message, as listening can. */
export const WATCH_INTERVAL_MS = 200;
const MAX_STALLS = 5;

/** What all of one worker's jobs share. */
export interface WorkerContext extends Linked {
  lockDuration: number;
  roots: readonly string[] | undefined;
  monitor: Monitor;
  /** Aborts when the worker may drain no longer, and must hand its jobs back. */
  leaving: AbortSignal;
}

/** Aborts `controller` once `wanted` says no. Aborting it ends the watch. */
export function watch(controller: AbortController, wanted: () => Promise<boolean>): void {
  const ask = async (): Promise<void> => {
    if (!(await wanted().catch(() => true))) controller.abort();
    if (!controller.signal.aborted) timer.refresh();
  };
  const timer = setTimeout(() => void ask(), WATCH_INTERVAL_MS).unref();
  controller.signal.addEventListener('abort', () => clearTimeout(timer));
}

export function hasAttemptsLeft({ attemptsMade, opts }: Job): boolean {
  return attemptsMade + 1 < (opts.attempts ?? 1);
}

/** In place of BullMQ's own limit, which would fail the job without telling its run. */
export function assertFewStalls({ stalledCounter }: Job): void {
  if (stalledCounter <= MAX_STALLS) return;
  throw new QueryBasketError('WORKER_LOST', `Workers died or froze ${stalledCounter} times during the same job.`, {
    remedy: "Check the workers' memory and logs, and that no task blocks the event loop. Then retry the run.",
  });
}
