import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, type StartTogether } from '@querybasket/core/internal';
import type { Server } from './server.js';
import { sourcesOf } from './sources.js';
import { quoteName } from './syntax.js';

/** Writers queue behind a lock that is waiting, so it does not wait long. */
const WAIT_SECONDS = 2;
/** The server ends a connection that holds a lock and is silent for this long, should this process freeze. */
const HOLD_SECONDS = 5;

/** Without autocommit, InnoDB takes its own lock on a table, which waits for those that have written to it. */
const LOCKING = {
  lock_wait_timeout: WAIT_SECONDS,
  innodb_lock_wait_timeout: WAIT_SECONDS,
  wait_timeout: HOLD_SECONDS,
  innodb_table_locks: 1,
  autocommit: 0,
};

/** Starts the readers while nothing that they will read can be committed. Gives how, as a clause. */
export async function startUnderLock(server: Server, request: StartTogether): Promise<string | undefined> {
  const tables = await tablesToLock(server, request.queries);
  const global =
    !(await hasLongStatement(server)) && (await whileLocked(server, 'FLUSH TABLES WITH READ LOCK', request));
  if (global) return 'commits were held up by a global read lock';
  const byTable = tables && (await whileLocked(server, `LOCK TABLES ${tables.join(' READ, ')} READ`, request));
  return byTable ? 'writes to the tables of the query were held up by a lock' : undefined;
}

/** A flush waits for every running statement, and even one that gives up makes others wait for their tables. */
async function hasLongStatement({ channel }: Server): Promise<boolean> {
  const sessions = await channel.records('SHOW PROCESSLIST');
  return sessions.some(
    ({ Command, Time, Info }) => /^(Query|Execute)$/.test(Command!) && Info && Number(Time) > WAIT_SECONDS,
  );
}

/** Undefined where they are not all known. */
async function tablesToLock(server: Server, queries: readonly string[] = []): Promise<string[] | undefined> {
  const tables = new Set<string>();
  for (const sql of queries) {
    const { relations, hidden, ownFunction } = await sourcesOf(server, sql);
    if (hidden || ownFunction) return undefined;
    for (const { kind, name } of relations) if (kind === 'table') tables.add(name.map(quoteName).join('.'));
  }
  return tables.size > 0 ? [...tables] : undefined;
}

async function whileLocked({ channel }: Server, lock: string, request: StartTogether): Promise<boolean> {
  const names = Object.keys(LOCKING);
  const set = (values: unknown[]): string =>
    `SET ${names.map((name, at) => `${name} = ${String(values[at])}`).join(', ')}`;
  const [before = []] = await channel.query(`SELECT ${names.map((name) => `@@${name} + 0`).join(', ')}`);
  let starting: Promise<unknown> | undefined;
  try {
    await channel.query(set(Object.values(LOCKING)));
    try {
      await channel.query(lock);
    } catch (error) {
      if (hasCode(error, 'TIMEOUT', 'PERMISSION_DENIED', 'QUERY_FAILED')) return false;
      throw error;
    }
    starting = request.start();
    const inTime = await Promise.race([starting.then(() => true), sleep(WAIT_SECONDS * 1000, false, { ref: false })]);
    // That this succeeds shows that the connection, and so the lock, lasted.
    await channel.query('UNLOCK TABLES');
    return inTime;
  } finally {
    for (const sql of ['UNLOCK TABLES', 'ROLLBACK', set(before)]) await channel.restore(sql);
    await starting;
  }
}
