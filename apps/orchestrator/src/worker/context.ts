import type { Linked } from '../link.js';
import type { Monitor } from './monitor.js';
import type { PageRate } from './page-rate.js';
import type { Slots } from './slots.js';

/** What all of one worker's jobs share. */
export interface WorkerContext extends Linked {
  lockDuration: number;
  concurrency: number;
  /** Taken by each page once it has a connection, so that a page never waits here for one that waits for a connection. */
  reading: Slots;
  pageRate: PageRate | undefined;
  roots: readonly string[];
  monitor: Monitor;
  /** Aborts when the worker may drain no longer, and must hand its jobs back. */
  leaving: AbortSignal;
}
