import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Basket, Plan, Statement } from '../contracts/basket.js';
import type { SourceColumn } from '../contracts/catalog.js';
import type { StatementRows } from '../contracts/statements.js';
import type { Batch, Parameter } from '../contracts/values.js';
import { fromPlainError, messageOf, QueryBasketError, throwIfAborted } from '../errors.js';
import { runPage, type PageHooks, type PageJob, type PageResult, type PageWriter } from './page.js';
import type { PlanRequest } from '../plan/subject.js';
import type { PageRead, Reader } from './reader.js';
import { isCloneable } from './recipe.js';
import type { ThreadCalls, ThreadError, ThreadEvents } from './thread-protocol.js';

/** How long a thread has to answer a cancel or a close. One that is stuck in a loop never will. */
const GRACE_MS = 3_000;

export class ThreadReader implements Reader {
  private readonly worker: Worker;
  private readonly thread: BirpcReturn<ThreadCalls, ThreadEvents>;
  private onRows: PageHooks['onRows'];
  private stopped: QueryBasketError | undefined;

  constructor(private readonly onClose: () => void) {
    // Evaluated, because a thread that starts from a file fails where the process has --input-type.
    const entry = new URL('./thread.js', import.meta.url).href;
    this.worker = new Worker(`import(${JSON.stringify(entry)})`, { eval: true });
    this.thread = createBirpc<ThreadCalls, ThreadEvents>(
      { rowsRead: (count) => this.onRows?.(count) },
      {
        timeout: -1,
        eventNames: ['cancel'],
        on: (listener) => this.worker.on('message', listener),
        post: (message) => this.worker.postMessage(message),
      },
    );
    this.worker.on('error', (error) => this.stop(`failed: ${messageOf(error)}`, error));
    this.worker.on('exit', (code) => this.stop(`exited with code ${code}`));
  }

  open(...args: Parameters<ThreadCalls['open']>): Promise<void> {
    return this.call(undefined, () => this.thread.open(...args));
  }

  plan(request: PlanRequest, signal: AbortSignal): Promise<Plan> {
    return this.call(signal, () => this.thread.plan(request));
  }

  split(request: PlanRequest, signal: AbortSignal): Promise<Basket> {
    return this.call(signal, () => this.thread.split(request));
  }

  describe(query: Statement, signal: AbortSignal): Promise<SourceColumn[]> {
    return this.call(signal, () => this.thread.describe(query));
  }

  check(plan: Plan, signal: AbortSignal): Promise<string | undefined> {
    return this.call(signal, () => this.thread.check(plan));
  }

  identity(signal: AbortSignal): Promise<string | undefined> {
    return this.call(signal, () => this.thread.identity());
  }

  begin(token: string | undefined, queries: readonly Statement[], signal: AbortSignal): Promise<string | undefined> {
    return this.call(signal, () => this.thread.begin(token, queries));
  }

  guard(queries: readonly Statement[], signal: AbortSignal): Promise<void> {
    return this.call(signal, () => this.thread.guard(queries));
  }

  async *batches(read: PageRead, signal: AbortSignal): AsyncGenerator<Batch> {
    await this.call(signal, () => this.thread.startBatches(read));
    try {
      for (let batch; (batch = await this.call(signal, () => this.thread.nextBatch()));) yield batch;
    } finally {
      if (!this.stopped) await this.call(undefined, () => this.thread.stopBatches());
    }
  }

  async *runBound(sql: string, parameters: readonly Parameter[], signal: AbortSignal): AsyncGenerator<StatementRows> {
    await this.call(signal, () => this.thread.startBound(sql, parameters));
    try {
      for (let rows; (rows = await this.call(signal, () => this.thread.nextBound()));) yield rows;
    } finally {
      if (!this.stopped) await this.call(undefined, () => this.thread.stopBound());
    }
  }

  run(job: PageJob, writer: PageWriter, hooks: PageHooks): Promise<PageResult> {
    const { recipe } = writer;
    if (!recipe || !isCloneable(recipe)) return runPage(this, job, writer, hooks);
    this.onRows = hooks.onRows;
    return this.call(hooks.signal, () => this.thread.run(job, recipe));
  }

  usable(): Promise<boolean> {
    return this.call(undefined, () => this.thread.usable()).catch(() => false);
  }

  async close(): Promise<void> {
    const closed = this.call(undefined, () => this.thread.close()).catch(() => undefined);
    await Promise.race([closed, delay(GRACE_MS, undefined, { ref: false })]);
    this.stop('was closed');
    this.onClose();
  }

  private async call<T>(signal: AbortSignal | undefined, send: () => Promise<T>): Promise<T> {
    throwIfAborted(signal);
    if (this.stopped) throw this.stopped;
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      void this.thread.cancel();
      timer = setTimeout(() => this.stop('did not answer a cancel'), GRACE_MS);
    };
    signal?.addEventListener('abort', cancel, { once: true });
    try {
      return await send();
    } catch (error) {
      throwIfAborted(signal);
      if (this.stopped) throw this.stopped as QueryBasketError;
      const { cause } = error as Partial<ThreadError>;
      throw cause ? fromPlainError(cause.error, cause.cause) : error;
    } finally {
      signal?.removeEventListener('abort', cancel);
      clearTimeout(timer);
    }
  }

  private stop(event: string, cause?: unknown): void {
    if (this.stopped) return;
    this.stopped = new QueryBasketError('TASK_FAILED', `A worker thread ${event}.`, {
      remedy: 'Check that tasks neither exit nor leave errors uncaught, or pass threads: false.',
      cause,
    });
    this.thread.$close(this.stopped);
    void this.worker.terminate();
  }
}
