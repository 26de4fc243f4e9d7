import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '@querybasket/core/dialect-kit';
import { formatLabel, type Dependencies } from './dependencies.js';
import type { Server } from '../connect/server.js';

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

/**
 * Starts the readers while nothing that they will read can be committed. Gives how, as a clause. Without `needed`, only
 * a global lock is tried.
 */
export async function startUnderLock(
  server: Server,
  needed: Dependencies | undefined,
  start: () => Promise<unknown>,
): Promise<string | undefined> {
  const global = !(await hasLongStatement(server)) && (await whileLocked(server, 'FLUSH TABLES WITH READ LOCK', start));
  if (global) return 'commits were held up by a global read lock';
  // A function cannot be locked against being replaced by one that reads other tables.
  if (!needed || needed.routines.length > 0) return undefined;
  const tables = needed.relations
    .filter(({ engine }) => engine !== 'SEQUENCE')
    .map((table) => `${formatLabel(table)} READ`);
  const byTable = tables.length > 0 && (await whileLocked(server, `LOCK TABLES ${tables.join(', ')}`, start));
  return byTable ? 'writes to the tables of the query were held up by a lock' : undefined;
}

/** A flush waits for every running statement, and even one that gives up makes others wait for their tables. */
async function hasLongStatement({ channel }: Server): Promise<boolean> {
  const sessions = await channel.records('SHOW PROCESSLIST');
  return sessions.some(
    ({ Command, Time, Info }) => /^(Query|Execute)$/.test(Command!) && Info && Number(Time) > WAIT_SECONDS,
  );
}

async function whileLocked({ channel }: Server, lock: string, start: () => Promise<unknown>): Promise<boolean> {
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
    starting = start();
    const inTime = await Promise.race([starting.then(() => true), sleep(WAIT_SECONDS * 1000, false, { ref: false })]);
    // That this succeeds shows that the connection, and so the lock, lasted.
    await channel.query('UNLOCK TABLES');
    return inTime;
  } finally {
    for (const sql of ['UNLOCK TABLES', 'ROLLBACK', set(before)]) await channel.restore(sql);
    await starting;
  }
}
