import type { Connections } from '../connections/connections.js';
import type { Reader } from '../connections/reader.js';
import { hasCode, isTransient } from '../errors.js';
import type { FixedInstant } from './fixed.js';
import { closeAll, type Held, type Instant, type TakeRequest } from './instant.js';

/** A snapshot that any connection can join by its token. Its holder reads only where no other connection can. */
export class ExportedInstant implements Instant {
  readonly held: Held;
  private readonly joined = new Set<Reader>();

  /** `opened` are connected, for the session of the run, but have yet to join. */
  constructor(
    private readonly connections: Connections,
    private readonly holder: FixedInstant,
    private readonly opened: Reader[],
  ) {
    this.held = holder.held;
  }

  async take(request: TakeRequest): Promise<Reader | undefined> {
    let reader: Reader | undefined;
    try {
      reader = this.opened.shift() ?? (await this.connections.openSpare(request));
      await reader?.begin(this.held.token, [request.query], request.signal);
    } catch (error) {
      await reader?.close();
      reader = undefined;
      if (!isTransient(error) && !hasCode(error, 'SNAPSHOT_LOST')) throw error;
    }
    if (!reader) return request.need === 'spare' ? undefined : this.holder.take(request);
    this.joined.add(reader);
    return reader;
  }

  /** A joined reader is closed at once: behind a pooler, another may be waiting for its place. */
  give(reader: Reader): Promise<void> {
    return this.joined.delete(reader) ? reader.close() : this.holder.give(reader);
  }

  async close(): Promise<void> {
    await Promise.all([closeAll(this.opened), this.holder.close()]);
  }
}
