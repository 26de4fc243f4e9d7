import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { QueryBasketError, statementCancelled, statementTimedOut } from '@querybasket/core/dialect-kit';
import type Driver from 'better-sqlite3';
import { identifyFile, openFile, type Access, type Connection } from './connection.js';
import { isLocked, translateError } from '../errors.js';
import type { Stored } from '../values/types.js';

const LOCK_RETRY_MILLISECONDS = 2;

/** One call of an executor. The driver is synchronous, so a call can be stopped only where it pauses. */
export interface Call {
  /** Runs work that is safe to repeat, again and again while another connection's lock stops it. */
  whenUnlocked<Result>(work: () => Result): Promise<Result>;
  /** Gives the event loop a turn, and throws if the call has been cancelled or is out of time. */
  pause(): Promise<void>;
}

/** A connection of the driver, with the waiting, cancelling and errors that an executor promises. */
export class Handle {
  readonly connection: Connection;
  readonly db: Driver.Database;
  /**
   * Identifies the open file, because another may later be renamed over its path. Undefined if that happened while it
   * was being opened.
   */
  readonly fileId: string | undefined;
  private readonly statementTimeout: number;
  private readonly cursors = new Set<Iterator<unknown>>();
  private cancellations = 0;

  constructor(connection: Connection, access: Access, statementTimeout: number = Infinity) {
    this.connection = connection;
    this.statementTimeout = statementTimeout;
    const before = identifyFile(connection);
    this.db = openFile(connection, access);
    const after = identifyFile(connection);
    this.fileId = before === undefined || before === after ? after : undefined;
  }

  async call<Result>(work: (call: Call) => Promise<Result>): Promise<Result> {
    try {
      return await work(this.startCall({ since: performance.now() }));
    } catch (error) {
      throw translateError(error, this.connection.filename);
    }
  }

  /** Runs one synchronous step as a call. */
  ask<Result>(work: () => Result): Promise<Result> {
    return this.call((call) => call.whenUnlocked(work));
  }

  /** A call that yields. Time spent by the consumer does not count against the statement. */
  async *stream<Item>(work: (call: Call) => AsyncIterable<Item>): AsyncGenerator<Item, void> {
    const clock = { since: performance.now() };
    try {
      const call = this.startCall(clock);
      for await (const item of work(call)) {
        await call.pause();
        const yieldedAt = performance.now();
        yield item;
        clock.since += performance.now() - yieldedAt;
        // A cursor that was released meanwhile would seem to have reached its last row.
        await call.pause();
      }
    } catch (error) {
      throw translateError(error, this.connection.filename);
    } finally {
      this.releaseCursors();
    }
  }

  /** Steps to the first row, which is when locks are taken. Only for use within `stream`. */
  openCursor(statement: Driver.Statement, bound: readonly Stored[] = []): () => Stored[] | undefined {
    const cursor = statement.raw().iterate(...bound) as Iterator<Stored[], undefined>;
    let first: IteratorResult<Stored[], undefined> | undefined = cursor.next();
    this.cursors.add(cursor);
    return () => {
      const { value } = first ?? cursor.next();
      first = undefined;
      return value;
    };
  }

  value<Result = Stored>(sql: string, ...bound: Stored[]): Result {
    const statement = this.db.prepare(sql).pluck();
    return statement.get(...bound) as Result;
  }

  rows<Row>(sql: string, ...bound: Stored[]): Row[] {
    return this.db.prepare(sql).all(...bound) as Row[];
  }

  rollBack(): void {
    if (this.cursors.size > 0) this.cancel();
    if (this.db.inTransaction) this.db.exec('ROLLBACK');
  }

  cancel(): void {
    this.cancellations++;
    this.releaseCursors();
  }

  close(): void {
    this.cancel();
    this.db.close();
  }

  private releaseCursors(): void {
    for (const cursor of this.cursors) cursor.return?.();
    this.cursors.clear();
  }

  private startCall(clock: { since: number }): Call {
    if (!this.db.open) {
      throw new QueryBasketError('CONNECTION_LOST', 'The connection is closed.', { remedy: 'Open another.' });
    }
    const { cancellations } = this;
    const check = (): void => {
      if (this.cancellations !== cancellations) {
        throw statementCancelled();
      }
      if (performance.now() - clock.since > this.statementTimeout) {
        throw statementTimedOut(this.statementTimeout);
      }
    };
    return {
      pause: () => nextTurn().then(check),
      whenUnlocked: async (work) => {
        for (const deadline = performance.now() + this.connection.timeout; ; check()) {
          try {
            return work();
          } catch (error) {
            if (!isLocked(error) || performance.now() >= deadline) throw error;
          }
          await sleep(LOCK_RETRY_MILLISECONDS);
        }
      },
    };
  }
}
