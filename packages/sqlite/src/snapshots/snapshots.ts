import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  cannotJoinSnapshot,
  hasCode,
  QueryBasketError,
  type Snapshots,
  type StartOutcome,
  type StartTogether,
} from '@querybasket/core/dialect-kit';
import { identifyFile, type Access, type Connection } from '../connect/connection.js';
import { isLocked } from '../errors.js';
import { Handle, type Call } from '../connect/handle.js';
import { readFileState } from './position.js';

/** Attempts without a lock stop at whichever limit comes first. */
const MAX_ATTEMPTS = 200;
const TIME_LIMIT_MILLISECONDS = 500;
/** How long `begin` waits for a file that has just been written, in order to give a position. */
const LONGEST_SETTLING_MILLISECONDS = 50;
/** The token that makes a reader begin without waiting for a lock, and return a `Mark` in place of a position. */
const TOGETHER = 'together';

/** The file that a reader has open, and whether it is in WAL mode. */
type Mark = `${string} ${boolean}`;

export interface SqliteSnapshots {
  snapshots: Snapshots;
  /** Some errors, such as a full disk, roll a transaction back. */
  lost: () => boolean;
  /** Throws if the file was written in spite of this snapshot's lock. */
  assertHeld: () => void;
}

/** No guard is needed, as the schema is stored in the file and so is part of the snapshot. */
export function createSnapshots(handle: Handle): SqliteSnapshots {
  let begun = false;
  /** Outside WAL mode, nothing may write to the file during a snapshot. */
  let written: string | undefined;
  const end = (): void => {
    begun = false;
    written = undefined;
    if (handle.db.open) handle.rollBack();
  };
  const snapshots: Snapshots = {
    perStatement: true,
    begin: (token) =>
      handle.call(async (call) => {
        if (token !== undefined && token !== TOGETHER) {
          throw cannotJoinSnapshot('SQLite');
        }
        end();
        const answer = token === TOGETHER ? beginAtOnce(handle) : await begin(handle, call);
        begun = handle.db.inTransaction;
        if (begun && !isInWalMode(handle)) written = describeLastWrite(handle);
        return answer;
      }),
    end: () => (handle.db.open ? handle.ask(end) : Promise.resolve()),
    startTogether: (request) => startTogether(handle.connection, request),
  };
  const assertHeld = (): void => {
    if (written === undefined || written === (describeLastWrite(handle) ?? written)) return;
    throw new QueryBasketError(
      'SNAPSHOT_LOST',
      'The database file was written while a snapshot of it was being read.',
      {
        remedy:
          'Start again. Do not copy over the file, or open it with fs in this process, which drops its locks when it closes the file.',
      },
    );
  };
  return { snapshots, lost: () => begun && !handle.db.inTransaction, assertHeld };
}

/** Undefined once the path names another file, which leaves the open one as it was. */
function describeLastWrite({ connection, fileId }: Handle): string | undefined {
  const stats = statSync(connection.filename, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}` === fileId ? `${stats.size}:${stats.mtimeNs}` : undefined;
}

async function begin(handle: Handle, call: Call): Promise<string | undefined> {
  const inWalMode = await call.whenUnlocked(() => isInWalMode(handle));
  // The state of the files at the path says nothing of a file that has been replaced.
  const isAtPath = (): boolean => handle.fileId !== undefined && handle.fileId === identifyFile(handle.connection);
  const before = isAtPath() ? await call.whenUnlocked(() => readFileState(handle, inWalMode)) : undefined;
  const settles = before !== undefined && before.settlesIn <= LONGEST_SETTLING_MILLISECONDS;
  if (settles && before.settlesIn > 0) await sleep(before.settlesIn).then(() => call.pause());
  handle.db.exec('BEGIN');
  try {
    // BEGIN alone takes no snapshot. The first read does.
    await call.whenUnlocked(() => handle.value('SELECT 1 FROM sqlite_schema'));
    if (!settles || isInWalMode(handle) !== inWalMode) return undefined;
    const after = inWalMode
      ? await withNewConnection(handle.connection, 'read', (other) =>
          other.ask(() => readFileState(other, isInWalMode(other))),
        )
      : readFileState(handle, false);
    return after.text === before.text && isAtPath() ? before.text : undefined;
  } catch (error) {
    if (handle.db.open) handle.rollBack();
    throw error;
  }
}

/** It must not wait for a writer, which may itself be waiting for another of the readers. */
function beginAtOnce(handle: Handle): Mark | undefined {
  handle.db.exec('BEGIN');
  try {
    handle.value('SELECT 1 FROM sqlite_schema');
    return `${handle.fileId ?? 'unknown'} ${isInWalMode(handle)}`;
  } catch (error) {
    handle.rollBack();
    if (isLocked(error)) return undefined;
    throw error;
  }
}

function isInWalMode(handle: Handle): boolean {
  // The mode is as of the connection's last read.
  handle.value('PRAGMA schema_version');
  return handle.value('PRAGMA journal_mode') === 'wal';
}

/** Runs `work` on a new connection, which sees the latest data whatever transaction the first is in. */
async function withNewConnection<Result>(
  connection: Connection,
  access: Access,
  work: (other: Handle) => Promise<Result>,
): Promise<Result> {
  const other = new Handle(connection, access);
  try {
    return await work(other);
  } finally {
    other.close();
  }
}

/** Undefined where another connection's lock, or a lack of permission, is in the way. */
async function unlessBlocked<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, 'TIMEOUT', 'PERMISSION_DENIED')) return undefined;
    throw error;
  }
}

function startTogether(connection: Connection, request: StartTogether): Promise<StartOutcome> {
  // The watcher never waits, for the same reason as the readers.
  return withNewConnection({ ...connection, timeout: 0 }, 'read', async (watcher) => {
    const readVersion = (): Promise<unknown> => unlessBlocked(watcher.ask(() => watcher.value('PRAGMA data_version')));
    let replaced = false;

    async function attempt(proof: string): Promise<StartOutcome | undefined> {
      const before = await readVersion();
      const marks = await request.start(TOGETHER);
      const allAre = (inWalMode: boolean): boolean => marks.every((mark) => mark === `${watcher.fileId} ${inWalMode}`);
      replaced = marks.some((mark) => mark !== undefined && !mark.startsWith(`${watcher.fileId} `));
      // Outside WAL mode nothing can be committed while a reader holds its lock, and they all hold theirs.
      const agree = async (): Promise<boolean> =>
        allAre(false) || (allAre(true) && before !== undefined && before === (await readVersion()));
      if (!(await agree())) return undefined;
      const position = await unlessBlocked(watcher.call((call) => begin(watcher, call)));
      watcher.rollBack();
      return { proof, position: (await agree()) ? position : undefined };
    }

    const deadline = performance.now() + TIME_LIMIT_MILLISECONDS;
    for (let count = 0; count < MAX_ATTEMPTS && !replaced && performance.now() < deadline; count++) {
      const outcome = await attempt('nothing was committed while the readers began');
      if (outcome) return outcome;
      await sleep(1);
    }
    if (replaced) return { advice: 'To read on several connections, do not replace the file while a run starts.' };
    if (!request.mayLock) {
      return {
        advice:
          "To read on several connections while the database is this busy, use consistency: 'snapshot', which holds up writers briefly and needs write access to the file.",
      };
    }
    const locked = await withNewConnection(connection, 'write', async (locker) =>
      // On a file that this user cannot write, BEGIN IMMEDIATE succeeds and locks nothing, so the proof is still
      // needed.
      (await unlessBlocked(locker.ask(() => locker.db.exec('BEGIN IMMEDIATE'))))
        ? attempt('writers were held up while the readers began')
        : undefined,
    );
    return (
      locked ?? {
        advice:
          'To read on several connections, give this user write access to the file, and a `timeout` longer than its write transactions.',
      }
    );
  });
}
