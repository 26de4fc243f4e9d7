import {
  hasCode,
  QueryBasketError,
  type Snapshots,
  type StartOutcome,
  type StartTogether,
} from '@querybasket/core/internal';
import type { Link } from './describe.js';
import { inspectQuery } from './inspect.js';
import { quoted } from './syntax.js';

/** Writers queue behind a lock that is waiting, so the waits for all of a query's tables share this time. */
const LOCK_WAIT_MILLISECONDS = 2_000;
const ADVICE = "To read on several connections, use consistency: 'snapshot', which briefly locks the query's tables.";

/** The smallest table with rows that this user can read. */
const ANCHOR = `
SELECT TOP (1) SCHEMA_NAME(t.schema_id) AS schema_name, t.name
FROM sys.tables t JOIN sys.partitions p ON p.object_id = t.object_id
WHERE t.is_ms_shipped = 0 AND COALESCE(OBJECTPROPERTY(t.object_id, 'TableIsMemoryOptimized'), 0) = 0
  AND HAS_PERMS_BY_NAME(QUOTENAME(SCHEMA_NAME(t.schema_id)) + '.' + QUOTENAME(t.name), 'OBJECT', 'SELECT') = 1
ORDER BY CASE WHEN p.rows > 0 THEN 0 ELSE 1 END, p.rows`;

export function snapshotsOf(link: Link): Snapshots {
  const { channel, server } = link;
  const guarded = new Set<string>();
  let anchor: string[] | undefined;

  async function end(): Promise<void> {
    if (!channel.pinned) return;
    channel.pinned = false;
    guarded.clear();
    await channel.rollBack();
    if (channel.usable()) await channel.ask('SET TRANSACTION ISOLATION LEVEL READ COMMITTED');
  }

  return {
    perStatement: server.versionsStatements,
    async begin(token): Promise<undefined> {
      if (token !== undefined) {
        throw new QueryBasketError('SNAPSHOT_LOST', "SQL Server cannot join another connection's snapshot.", {
          remedy: 'Start over, or use --consistency page.',
        });
      }
      if (!server.allowsSnapshots) {
        throw unavailable(`ALLOW_SNAPSHOT_ISOLATION is off for ${server.database}`, 'Turn it on with ALTER DATABASE');
      }
      await end();
      anchor ??= (await channel.ask(ANCHOR))[0] as string[] | undefined;
      if (!anchor)
        throw unavailable('A snapshot begins by reading a table, and this user can read none', 'Grant SELECT on one');
      try {
        await channel.ask('SET TRANSACTION ISOLATION LEVEL SNAPSHOT');
        await channel.begin();
        // Beginning fixes nothing: the first read of a user's table does.
        await channel.ask(`SELECT TOP (1) 1 AS one FROM ${quoted(anchor)}`);
      } catch (error) {
        anchor = undefined;
        channel.pinned = true;
        await end();
        throw error;
      }
      channel.pinned = true;
    },
    end,
    // No lock is needed: the server refuses to read a table that was truncated or altered since the snapshot began.
    async guard(sql): Promise<void> {
      if (guarded.has(sql)) return;
      const { outsideSnapshots } = await inspectQuery(link, sql);
      if (outsideSnapshots) throw unavailable(`A snapshot would not hold, as ${outsideSnapshots}`, 'Change the query');
      guarded.add(sql);
    },
    startTogether:
      server.allowsSnapshots && server.honoursLocks ? (request) => startTogether(link, request) : undefined,
  };
}

/** While a shared lock is held on every table, nothing is committed to them, so snapshots begun meanwhile agree. */
async function startTogether(link: Link, request: StartTogether): Promise<StartOutcome> {
  const { channel, server } = link;
  if (!request.mayLock || !request.queries) return { advice: ADVICE };
  const tables = new Set<string>();
  for (const sql of request.queries) {
    const findings = await inspectQuery(link, sql);
    if (findings.incomplete || findings.outsideSnapshots) return { advice: ADVICE };
    for (const table of findings.tables) tables.add(quoted(table));
  }
  // Readers do their slower first begin while no writer is held up.
  await request.start();
  try {
    const locks = [...tables].sort().map((table) => `SELECT TOP (1) 1 AS one FROM ${table} WITH (TABLOCK, HOLDLOCK)`);
    await channel.ask(`SET LOCK_TIMEOUT ${Math.ceil(LOCK_WAIT_MILLISECONDS / (tables.size || 1))}`);
    await channel.begin();
    for (const lock of locks) await channel.ask(lock);
    await request.start();
    // Had the connection been lost meanwhile, its locks would have gone with it, and this would fail.
    await channel.commit();
    return { proof: 'writers were held up while the readers began' };
  } catch (error) {
    if (hasCode(error, 'TIMEOUT', 'PERMISSION_DENIED', 'QUERY_FAILED')) return { advice: ADVICE };
    throw error;
  } finally {
    await channel.rollBack();
    if (channel.usable()) await channel.ask(`SET LOCK_TIMEOUT ${server.lockTimeout}`);
  }
}

function unavailable(fault: string, remedy: string): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_UNAVAILABLE', `${fault}.`, { remedy: `${remedy}, or use --consistency page.` });
}
