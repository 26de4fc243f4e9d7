import type { Linked } from '../link.js';
import type { Monitor } from './monitor.js';

/** What all of one worker's jobs share. */
export interface WorkerContext extends Linked {
  lockDuration: number;
  roots: readonly string[] | undefined;
  monitor: Monitor;
  /** Aborts when the worker may drain no longer, and must hand its jobs back. */
  leaving: AbortSignal;
}
