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
  const message = `${fault}, and pages from different instants must not be mixed.`;
  return new QueryBasketError('SNAPSHOT_LOST', message, { remedy: waysOn(keyPages), cause });
}

export function waysOn(keyPages: boolean): string {
  const resume = ', or go on with --resume --consistency page, which reads the other pages at a later instant';
  return `Start over (with --overwrite for an extract)${keyPages ? resume : ''}.`;
}

export async function closeAll(readers: Reader[]): Promise<void> {
  await Promise.all(readers.splice(0).map((reader) => reader.close()));
}
