import { QueryBasketError, type Snapshots } from '@querybasket/core/internal';
import type { Channel } from '@querybasket/postgres/internal';

/** A snapshot is one transaction, which Redshift gives no way to share. */
export function snapshotsOf(channel: Channel): Snapshots {
  async function end(): Promise<void> {
    if (channel.usable()) await channel.end('ROLLBACK');
  }

  return {
    perStatement: true,
    async begin(token?: string): Promise<undefined> {
      if (token !== undefined) {
        throw new QueryBasketError('SNAPSHOT_LOST', 'A snapshot cannot be joined on Redshift.', {
          remedy: 'Start over.',
        });
      }
      await end();
      await channel.begin('ISOLATION LEVEL REPEATABLE READ');
    },
    end,
    // Parsing a query takes the locks that reading it would. LOCK would shut out readers too.
    guard: async (sql) => void (await channel.describe(sql)),
  };
}
