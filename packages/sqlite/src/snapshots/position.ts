import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Handle } from '../connect/handle.js';

/** File times move in ticks, so a file that changed within the last one could change again unnoticed. */
const TICK_MILLISECONDS = 20;
/** For file systems that keep whole seconds. */
const COARSE_TICK_MILLISECONDS = 2_000;
/** Where a write-ahead log's header has the salts that change whenever the log starts again. */
const SALTS = { offset: 16, length: 8 };

export interface FileState {
  /**
   * If this is equal at two times, nothing was committed between them, provided that `settlesIn` had passed at the
   * first.
   */
  text: string;
  /** Milliseconds until any further change is sure to show. */
  settlesIn: number;
}

/**
 * The state of a database's files, seen by a connection that is in no transaction. Closing any descriptor of the
 * database or its -shm file would drop every lock that this process holds on it, so neither is opened here.
 */
export function readFileState(handle: Handle, inWalMode: boolean): FileState {
  // As SQLite resolved it: the log lies beside the target of a symbolic link.
  const path = handle.rows<{ file: string }>('PRAGMA database_list')[0]!.file;
  // NOOP only reports. The log's own size would not do: frames are written before they are committed.
  const frames = inWalMode ? handle.rows<{ log: bigint }>('PRAGMA wal_checkpoint(NOOP)')[0]!.log : 0n;
  const log = frames === 0n ? '' : `+${readSalts(`${path}-wal`)}:${frames}`;
  const { ino, size, mtimeNs, ctimeNs, ctimeMs } = statSync(path, { bigint: true });
  const tick = ctimeNs % 1_000_000_000n === 0n ? COARSE_TICK_MILLISECONDS : TICK_MILLISECONDS;
  return {
    text: `${ino}:${size}:${mtimeNs}:${ctimeNs}${log}`,
    settlesIn: frames < 0n ? Infinity : Number(ctimeMs) + tick - Date.now(),
  };
}

function readSalts(log: string): string {
  const salts = Buffer.alloc(SALTS.length);
  const descriptor = openSync(log, 'r');
  try {
    readSync(descriptor, salts, 0, SALTS.length, SALTS.offset);
  } finally {
    closeSync(descriptor);
  }
  return salts.toString('hex');
}
