import { setTimeout as sleep } from 'node:timers/promises';
import {
  hasCode,
  QueryBasketError,
  type Snapshots,
  type StartOutcome,
  type StartTogether,
} from '@querybasket/core/internal';
import type { Access } from './connection.js';
import { Handle, type Call } from './handle.js';
import { fileState } from './position.js';

const ATTEMPTS_WITHOUT_LOCK = 5;
const ADVICE = "To read on several connections, use consistency: 'snapshot' with write access to the file.";
/** How long `begin` waits for a file that has just been written, in order to give a position. */
const LONGEST_SETTLING_MILLISECONDS = 50;

export function createSnapshots(handle: Handle): { snapshots: Snapshots; lost: () => boolean } {
  let begun = false;
  const end = (): void => {
    begun = false;
    if (handle.db.open) handle.rollBack();
  };
  const snapshots: Snapshots = {
    perStatement: true,
    begin: (token) =>
      handle.call(async (call) => {
        if (token !== undefined) {
          throw new QueryBasketError('SNAPSHOT_LOST', "SQLite cannot join another connection's snapshot.", {
            remedy: 'Start over, or use --consistency page.',
          });
        }
        end();
        const position = await begin(handle, call);
        begun = true;
        return position;
      }),
    end: () => (handle.db.open ? handle.ask(end) : Promise.resolve()),
    startTogether: (request) => startTogether(handle, request),
  };
  // Some errors, such as a full disk, roll a transaction back.
  return { snapshots, lost: () => begun && !handle.db.inTransaction };
}

async function begin(handle: Handle, call: Call): Promise<string | undefined> {
  const inWalMode = await call.whenUnlocked(() => isInWalMode(handle));
  const before = await call.whenUnlocked(() => fileState(handle, inWalMode));
  const settles = before.settlesIn <= LONGEST_SETTLING_MILLISECONDS;
  if (settles && before.settlesIn > 0) await sleep(before.settlesIn).then(() => call.pause());
  handle.db.exec('BEGIN');
  try {
    // BEGIN alone fixes nothing: the first read does.
    await call.whenUnlocked(() => handle.value('SELECT 1 FROM sqlite_schema'));
    if (!settles || isInWalMode(handle) !== inWalMode) return undefined;
    const after = inWalMode
      ? await aside(handle, 'read', (other) => other.ask(() => fileState(other, isInWalMode(other))))
      : fileState(handle, false);
    return after.text === before.text ? before.text : undefined;
  } catch (error) {
    if (handle.db.open) handle.rollBack();
    throw error;
  }
}

function isInWalMode(handle: Handle): boolean {
  // The mode is as of the connection's last read.
  handle.value('PRAGMA schema_version');
  return handle.value('PRAGMA journal_mode') === 'wal';
}

/** Works on a second connection, which sees the present whatever transaction the first is in. */
async function aside<Result>(
  handle: Handle,
  access: Access,
  work: (other: Handle) => Promise<Result>,
): Promise<Result> {
  const other = new Handle(handle.connection, access);
  try {
    return await work(other);
  } finally {
    other.close();
  }
}

function startTogether(handle: Handle, request: StartTogether): Promise<StartOutcome> {
  return aside(handle, 'read', async (watcher) => {
    const version = (): Promise<unknown> => watcher.ask(() => watcher.value('PRAGMA data_version'));
    let position: string | undefined;
    const startsUnchanged = async (): Promise<boolean> => {
      const before = await version();
      const positions = await request.start();
      position = new Set(positions).size === 1 ? positions[0] : undefined;
      return before === (await version());
    };
    for (let attempt = 0; attempt < ATTEMPTS_WITHOUT_LOCK; attempt++) {
      if (await startsUnchanged()) return { proof: 'nothing was committed while the readers began', position };
    }
    if (!request.mayLock) return { advice: ADVICE };
    return aside(handle, 'write', async (locker) => {
      try {
        await locker.ask(() => locker.db.exec('BEGIN IMMEDIATE'));
      } catch (error) {
        if (hasCode(error, 'TIMEOUT', 'PERMISSION_DENIED')) return { advice: ADVICE };
        throw error;
      }
      // On a file that this user cannot write, BEGIN IMMEDIATE succeeds and locks nothing, so the proof is still needed.
      return (await startsUnchanged())
        ? { proof: 'writers were held up while the readers began', position }
        : { advice: ADVICE };
    });
  });
}
