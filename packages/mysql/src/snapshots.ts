import { QueryBasketError, type Snapshots, type StartOutcome, type StartTogether } from '@querybasket/core/internal';
import { startUnderLock } from './locks.js';
import { Positions } from './position.js';
import type { Server } from './server.js';
import { sourcesOf } from './sources.js';
import { quoteName } from './syntax.js';

const ATTEMPTS_WITHOUT_LOCK = 3;

export function snapshotsOf(server: Server): Snapshots {
  const { channel } = server;
  const positions = new Positions(server);
  const guarded = new Set<string>();

  async function end(): Promise<void> {
    if (!channel.inSnapshot) return;
    channel.inSnapshot = false;
    guarded.clear();
    await channel.restore('ROLLBACK');
  }

  return {
    perStatement: true,
    async begin(token?: string): Promise<string | undefined> {
      if (token !== undefined) {
        throw new QueryBasketError('SNAPSHOT_LOST', "The server cannot join another connection's snapshot.", {
          remedy: 'Start over, or use --consistency page.',
        });
      }
      await end();
      const before = await positions.now();
      await channel.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
      channel.inSnapshot = true;
      return before !== undefined && before === (await positions.now()) ? before : undefined;
    },
    end,
    async guard(sql: string): Promise<void> {
      if (!guarded.has(sql)) await guardTables(server, sql);
      guarded.add(sql);
    },
    async startTogether(request: StartTogether): Promise<StartOutcome> {
      for (let attempt = 0; attempt < ATTEMPTS_WITHOUT_LOCK; attempt++) {
        if ((await positions.now()) === undefined) continue;
        const [first, ...others] = await request.start();
        if (first !== undefined && others.every((other) => other === first))
          return { proof: 'nothing was written while they began', position: first };
      }
      const proof = request.mayLock ? await startUnderLock(server, request) : undefined;
      if (proof) return { proof };
      return {
        advice: "To read on several connections, grant RELOAD or LOCK TABLES, and use consistency: 'snapshot'.",
      };
    },
  };
}

/**
 * Reading a table holds its metadata lock until the transaction ends, which keeps ALTER and TRUNCATE out. InnoDB itself
 * refuses to read a table that was rebuilt after the snapshot began.
 */
async function guardTables(server: Server, sql: string): Promise<void> {
  const { relations, hidden } = await sourcesOf(server, sql);
  if (hidden) {
    throw new QueryBasketError('SNAPSHOT_UNAVAILABLE', `This account cannot see what the view ${hidden} reads.`, {
      remedy: 'Grant SHOW VIEW on it and SELECT on its tables, or read it by itself in one stream.',
    });
  }
  for (const { name, engine } of relations.filter(({ kind }) => kind !== 'view')) {
    if (engine === 'InnoDB') await server.channel.query(`SELECT 1 FROM ${name.map(quoteName).join('.')} LIMIT 1`);
    // MariaDB computes the rows of seq_1_to_9 from its name.
    else if (engine !== 'SEQUENCE') {
      throw new QueryBasketError(
        'SNAPSHOT_UNAVAILABLE',
        `The ${engine ?? 'system'} table ${name[1]} takes no part in snapshots.`,
        {
          remedy: 'Read it by itself in one stream, or convert it to InnoDB.',
        },
      );
    }
  }
}
