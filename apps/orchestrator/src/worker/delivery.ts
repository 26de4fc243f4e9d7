import { QueryBasketError, type Destination, type ExtractSummary } from '@querybasket/core/internal';
import type { Job } from 'bullmq';
import type { RunRecord, Some } from '../record.js';
import type { Request } from '../request.js';
import type { RetryOptions } from '../types.js';
import type { WorkerContext } from './context.js';

/** One kind of run. Each step may be cut short, and done again by another worker. */
export interface RunKind<Asked extends Request = Request> {
  /** Plans, and adds the run job's children. Gives a summary only where nothing is left to do or to finish. */
  split(delivery: Delivery, request: Asked & Pick<RetryOptions, 'overwrite'>): Promise<ExtractSummary | undefined>;
  /** Once every child has succeeded. */
  finish(delivery: Delivery, request: Asked): Promise<ExtractSummary>;
  /** Clears up after a failure or a cancel, once no child is running. */
  stop?(delivery: Delivery, request: Asked): Promise<void>;
}

/** One worker's turn at a run's job. It has the run until the job is delivered again. */
export class Delivery {
  readonly own: Some;

  /** `signal` aborts when the run is stopped or taken over, or the worker must leave. */
  constructor(
    readonly context: WorkerContext,
    readonly route: string,
    readonly job: Job,
    readonly record: RunRecord,
    readonly signal: AbortSignal,
  ) {
    this.own = { ticket: job.id!, delivery: String(job.attemptsStarted), state: 'running' };
  }

  async update(changes: Some, options?: { forgetPages: boolean }): Promise<void> {
    if (!(await this.record.update(this.own, changes, options))) throw takenOver();
  }

  async isCurrent(): Promise<boolean> {
    const { ticket, delivery } = await this.record.read('ticket', 'delivery');
    return ticket === this.own.ticket && delivery === this.own.delivery;
  }

  /** The same destination, except that a worker which wakes to find itself replaced cannot change it. */
  fence(destination: Destination): Destination {
    const { store } = destination;
    const whileCurrent = async <T>(change: () => Promise<T>): Promise<T> => {
      if (!(await this.isCurrent())) throw takenOver();
      return change();
    };
    return {
      ...destination,
      store: {
        writesWhole: store.writesWhole,
        locate: (name) => store.locate(name),
        read: (name) => store.read(name),
        exists: (name) => store.exists(name),
        list: (folder) => store.list(folder),
        write: (name, chunks) => whileCurrent(() => store.write(name, chunks)),
        create: (name, content) => whileCurrent(() => store.create(name, content)),
        move: (from, to) => whileCurrent(() => store.move(from, to)),
        remove: (name) => whileCurrent(() => store.remove(name)),
      },
    };
  }
}

function takenOver(): QueryBasketError {
  return new QueryBasketError('RUN_CLOSED', 'Another worker has taken over the run.', {
    remedy: 'If this worker was only slow, raise lockDuration.',
  });
}
