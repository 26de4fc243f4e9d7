import {
  hasCode,
  getMessage,
  QueryBasketError,
  throwIfAborted,
  withReader,
  type BoundParameter,
  type FullExecutor,
  type LocalReader,
  type Operation,
  type Reader,
  type StatementRows,
} from '@querybasket/core/engine';

interface Loan {
  reader: Reader;
  giveBack(): Promise<void>;
}

/** Runs a lookup's statements on readers that it borrows from the snapshot around it. */
export class SnapshotLoan {
  private loan: Loan | undefined;
  /** The failure that cost the last reader its snapshot. */
  private fatal: unknown;
  private running: AsyncIterator<StatementRows> | undefined;

  constructor(private readonly operation: Operation) {}

  /**
   * Planning tries statements that the server may refuse, and on some engines that would end the snapshot. So it has a
   * connection of its own, unless the limit allows only one.
   */
  async ask<T>(question: (executor: FullExecutor) => Promise<T>): Promise<T> {
    const { operation } = this;
    const { connections } = operation.scope;
    const answer = (reader: LocalReader): Promise<T> =>
      reader.cancellable(operation.signal, () => question(reader.executor));
    if (connections.options.maxConnections === 1) {
      // With no second connection to open, the snapshot stays on this thread.
      return withReader(operation, { queries: [] }, (reader) => answer(reader as LocalReader));
    }
    const reader = await connections.openLocal(operation);
    return answer(reader).finally(() => reader.close());
  }

  /** `guarded` is a query without parameters that reads the same tables. */
  async *run(sql: string, parameters: readonly BoundParameter[], guarded: string): AsyncGenerator<StatementRows, void> {
    const { signal, scope } = this.operation;
    const { reader } = (this.loan ??= await this.borrow(guarded));
    try {
      throwIfAborted(signal);
      const results = (this.running = reader.runBound(sql, parameters, signal)[Symbol.asyncIterator]());
      for (let next; !(next = await results.next()).done;) yield next.value;
      // Closing ends a result early.
      throwIfAborted(signal);
    } catch (error) {
      if (!(await reader.usable())) this.fatal = error;
      throw error;
    } finally {
      await this.running?.return?.();
      // Joining by a token takes a new connection, so that one is kept. Other readers are few, and others may be waiting.
      if (scope.snapshot!.held.token === undefined || this.fatal !== undefined) await this.close();
    }
  }

  async close(): Promise<void> {
    await this.running?.return?.();
    const { loan } = this;
    this.loan = undefined;
    await loan?.giveBack();
  }

  private async borrow(sql: string): Promise<Loan> {
    const { fatal } = this;
    this.fatal = undefined;
    return this.hold(sql).catch((error: unknown) => {
      if (fatal === undefined || !hasCode(error, 'SNAPSHOT_LOST')) throw error;
      throw new QueryBasketError(error.code, `The snapshot ended when a statement failed: ${getMessage(fatal)}`, {
        remedy: 'Fix the cause, and start a new snapshot.',
        cause: fatal,
      });
    });
  }

  private hold(sql: string): Promise<Loan> {
    return new Promise((lend, fail) => {
      const ended: Promise<void> = withReader(
        this.operation,
        { queries: [{ sql, params: {} }] },
        (reader) => new Promise<void>((finish) => lend({ reader, giveBack: () => (finish(), ended) })),
      ).catch(fail);
    });
  }
}
