import { setTimeout } from 'node:timers/promises';
import { statementCancelled, type Batch } from '@querybasket/core/dialect-kit';
import type { Channel } from '@querybasket/postgres/internal';

const GRACE_MS = 2_000;

interface Cancelling {
  /** Passes on a stream's batches, until a cancel. */
  watch(batches: AsyncIterable<Batch>): AsyncGenerator<Batch, void>;
  cancel(): Promise<void>;
}

/**
 * Cancelling on the server aborts the transaction, so a stream in a snapshot is first given time to stop between two
 * fetches.
 */
export function createCancelling(channel: Channel): Cancelling {
  let spared: { stopped: boolean; ended: AbortController } | undefined;

  return {
    async *watch(batches): AsyncGenerator<Batch, void> {
      const stream = { stopped: false, ended: new AbortController() };
      if (channel.inTransaction) spared = stream;
      try {
        for await (const batch of batches) {
          if (stream.stopped) break;
          yield batch;
        }
      } finally {
        spared = undefined;
        stream.ended.abort();
      }
      if (stream.stopped) {
        throw statementCancelled();
      }
    },
    async cancel(): Promise<void> {
      if (spared) {
        spared.stopped = true;
        const overdue = await setTimeout(GRACE_MS, true, { signal: spared.ended.signal }).catch(() => false);
        if (!overdue) return;
      }
      await channel.cancel();
    },
  };
}
