import type { Reader } from '../connections/reader.js';
import { Changes, waitForConnection } from '../connections/waiting.js';
import type { Session } from '../contracts/dialect.js';
import { QueryBasketError } from '../errors.js';
import { closeAll, snapshotLost, type Held, type Instant, type TakeRequest } from './instant.js';

/** Readers that are at one instant already. None can join later, so a reader that is lost is not replaced. */
export class FixedInstant implements Instant {
  private readonly idle: Reader[];
  private alive: number;
  private readonly changes = new Changes();

  /** `reserved` readers are kept from spare use, for a query made inside another's loop. */
  constructor(
    readers: readonly Reader[],
    readonly held: Held,
    private readonly session: Session,
    private readonly reserved = 0,
  ) {
    this.idle = [...readers];
    this.alive = readers.length;
  }

  async take(request: TakeRequest): Promise<Reader | undefined> {
    this.assertSession(request.session);
    let reader: Reader | undefined;
    const claim = (): boolean => (reader = this.idle.pop()) !== undefined || this.alive === 0;
    if (request.need === 'wait') await waitForConnection(this.changes, claim, request);
    else if (request.need === 'now' || this.idle.length > this.reserved) claim();
    if (!reader) {
      if (request.need === 'spare') return undefined;
      throw snapshotLost('A connection that held the snapshot was lost', false);
    }
    try {
      await reader.guard([request.query], request.signal);
      return reader;
    } catch (error) {
      await this.give(reader);
      throw error;
    }
  }

  async give(reader: Reader): Promise<void> {
    if (await reader.usable()) {
      this.idle.push(reader);
    } else {
      this.alive--;
      await reader.close();
    }
    this.changes.notify();
  }

  close(): Promise<void> {
    return closeAll(this.idle);
  }

  private assertSession({ role, settings = {} }: Session = {}): void {
    const differing = Object.keys(settings).find((name) => settings[name] !== this.session.settings?.[name]);
    if (!differing && (role === undefined || role === this.session.role)) return;
    throw new QueryBasketError('INVALID_BASKET', `The basket and the snapshot differ in ${differing ?? 'role'}.`, {
      remedy: 'Split the query inside withSnapshot.',
    });
  }
}
