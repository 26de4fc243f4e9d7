import { isDeepStrictEqual } from 'node:util';
import { cannotJoinSnapshot, type Batch, type Snapshots } from '@querybasket/core/dialect-kit';
import { catalogChanged, outsideSnapshot } from '@querybasket/postgres/internal';
import type { Inspector } from './inspect.js';
import { findSources } from './sources.js';

export interface GuardedSnapshots {
  snapshots: Snapshots;
  /** Passes on a page's batches, and fails at its end if a function that the guarded queries call was replaced. */
  checked: (batches: AsyncIterable<Batch>) => AsyncGenerator<Batch, void>;
}

/** A snapshot is one transaction, which Redshift gives no way to share. The catalog is outside it. */
export function createSnapshots(inspector: Inspector): GuardedSnapshots {
  const { channel } = inspector;
  /** Definitions as they were first seen, by the query that gives them. */
  const functions = new Map<string, string[][]>();

  async function end(): Promise<void> {
    functions.clear();
    if (channel.usable()) await channel.end('ROLLBACK');
  }

  async function* checked(batches: AsyncIterable<Batch>): AsyncGenerator<Batch, void> {
    yield* batches;
    for (const [sql, before] of functions) {
      const now = await channel.query(sql);
      const differs = (others: string[][]) => (row: string[]) => !others.some((other) => isDeepStrictEqual(row, other));
      const [, name] = before.find(differs(now)) ?? now.find(differs(before)) ?? [];
      if (name !== undefined) throw catalogChanged(`function ${name} was changed`);
    }
  }

  const snapshots: Snapshots = {
    perStatement: true,
    async begin(token?: string): Promise<undefined> {
      if (token !== undefined) {
        throw cannotJoinSnapshot('Redshift');
      }
      await end();
      await channel.begin('ISOLATION LEVEL REPEATABLE READ');
    },
    end,
    async guard(query: string): Promise<void> {
      // Parsing a query takes the locks that reading it would. LOCK would shut out readers too.
      await channel.describe(query);
      const sources = await findSources(inspector, query);
      if (sources.externalSchema) throw outsideSnapshot(`the external schema ${sources.externalSchema}`);
      for (const { sql, definitions } of sources.functions) if (!functions.has(sql)) functions.set(sql, definitions);
    },
  };
  return { snapshots, checked };
}
