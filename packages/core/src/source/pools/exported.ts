import type { HeldConsistency } from '../../contracts/run.js';
import { hasCode, isTransient } from '../../errors.js';
import type { Connections } from '../connections.js';
import type { Reader } from '../reader.js';
import type { FixedPool } from './fixed.js';
import { closeAll, type ReaderPool, type TakeRequest } from './pool.js';

/** A snapshot that any connection can join by its token. Its holder reads only where no other connection can. */
export class ExportedPool implements ReaderPool {
  readonly held: HeldConsistency;
  readonly exclusive = false;
  private readonly joined = new Set<Reader>();

  /** `opened` are connected, for the session of the run, but have yet to join. */
  constructor(
    private readonly connections: Connections,
    private readonly holder: FixedPool,
    private readonly opened: Reader[],
    readonly readAt: string,
  ) {
    this.held = holder.held;
  }

  async take(request: TakeRequest): Promise<Reader | undefined> {
    let reader: Reader | undefined;
    try {
      reader = this.opened.shift() ?? (await this.connections.openSpare(request));
      await reader?.begin(this.held.token, request.queries, request.signal);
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
