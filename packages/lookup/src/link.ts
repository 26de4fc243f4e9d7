import { once } from 'node:events';
import {
  linkedController,
  pause,
  QueryBasketError,
  retryDelay,
  getScope,
  shouldRetry,
  throwIfAborted,
  type BoundParameter,
  type Database,
  type FullExecutor,
  type LocalReader,
  type Operation,
  type StatementRows,
} from '@querybasket/core/engine';
import { SnapshotLoan } from './snapshot-loan.js';

export type Piece = StatementRows;

/** A lookup's one connection, or its loan from a snapshot. It closes with the database, even if the caller's loop never goes on. */
export class Link {
  private readonly stop: AbortController;
  private readonly ended: Promise<unknown>;
  private operation!: Operation;
  private loan: SnapshotLoan | undefined;
  private reader: LocalReader | undefined;

  constructor(
    database: Database,
    private readonly writable: boolean,
    signal: AbortSignal | undefined,
  ) {
    const scope = getScope(database);
    this.stop = linkedController(signal);
    this.ended = scope.operate({ signal: this.stop.signal, yields: true }, async (operation) => {
      this.operation = operation;
      if (scope.snapshot) this.loan = new SnapshotLoan(operation);
      if (!operation.signal.aborted) await once(operation.signal, 'abort');
      await (this.loan ?? this.reader)?.close();
    });
  }

  get signal(): AbortSignal {
    return this.operation.signal;
  }

  get inSnapshot(): boolean {
    return this.loan !== undefined;
  }

  async ask<T>(question: (executor: FullExecutor) => Promise<T>): Promise<T> {
    if (this.loan) return this.loan.ask(question);
    const reader = await this.connected();
    return reader.cancellable(this.signal, () => question(reader.executor));
  }

  /** `guarded` is a query without parameters that reads the same tables, which a snapshot needs. */
  async *run(
    sql: string,
    parameters: readonly BoundParameter[],
    guarded: string | undefined,
  ): AsyncGenerator<Piece, void> {
    if (this.loan) yield* this.loan.run(sql, parameters, guarded!);
    else yield* (await this.connected()).runBound(sql, parameters, this.signal);
  }

  /** Only for work that may safely run twice. A connection that was lost in between is opened again. */
  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        if (!shouldRetry(error, attempt)) throw error;
        await pause(retryDelay(attempt), this.signal);
      }
    }
  }

  /** Ends what is in progress. */
  abort(): void {
    this.stop.abort();
  }

  async close(): Promise<void> {
    this.abort();
    await this.ended;
  }

  private async connected(): Promise<LocalReader> {
    throwIfAborted(this.signal);
    if (this.reader?.executor.usable()) return this.reader;
    await this.reader?.close();
    const { operation, writable } = this;
    const reader = (this.reader = await operation.scope.connections.openLocal(operation, { writable }));
    if (this.signal.aborted) await reader.close();
    throwIfAborted(this.signal);
    return reader;
  }
}

/** What `ask` gives, or undefined where the server rejects the SQL. */
export async function unlessRejected<T>(asking: Promise<T>): Promise<T | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (isRejection(error)) return undefined;
    throw error;
  }
}

/** The server, or its dialect, refused this one statement, and may take another. */
export function isRejection(error: unknown): error is QueryBasketError {
  if (!(error instanceof QueryBasketError) || error.transient) return false;
  return !/^(?:CONNECTION|AUTHENTICATION|CANCELLED|SNAPSHOT|INTERNAL)/.test(error.code);
}
