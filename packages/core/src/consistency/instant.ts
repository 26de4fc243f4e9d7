import type { ReaderRequest } from '../connections/connections.js';
import type { Reader } from '../connections/reader.js';
import type { Wait } from '../connections/waiting.js';
import type { Statement } from '../contracts/basket.js';
import { QueryBasketError } from '../errors.js';

/** What held, as a manifest records it. */
export interface Held {
  mode: 'snapshot' | 'page';
  reason: string;
  token?: string;
  position?: string;
}

export interface TakeRequest extends ReaderRequest, Wait {
  /** What it will read. */
  query: Statement;
  /** `spare` gives nothing rather than wait or fail. `now` must not wait for a reader that is in use. */
  need: 'spare' | 'now' | 'wait';
}

/** Lends readers that keep one promise of consistency. */
export interface Instant {
  readonly held: Held;
  take(request: TakeRequest): Promise<Reader | undefined>;
  /** Never rejects. */
  give(reader: Reader): Promise<void>;
  /** Never rejects. */
  close(): Promise<void>;
}

export function snapshotLost(fault: string, keyPages: boolean, cause?: unknown): QueryBasketError {
  const other = keyPages
    ? ', or go on with --resume --consistency page, which reads the other pages at a later instant'
    : '';
  return new QueryBasketError('SNAPSHOT_LOST', `${fault}, and pages from different instants must not be mixed.`, {
    remedy: `Start over (with --overwrite for an extract)${other}.`,
    cause,
  });
}

export async function closeAll(readers: Reader[]): Promise<void> {
  await Promise.all(readers.splice(0).map((reader) => reader.close()));
}
