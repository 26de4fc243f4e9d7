import type { Reader, Scope } from '@querybasket/core/engine';
import { Leases, type Lease } from '../leases.js';
import type { WorkerContext } from './context.js';
import type { Execution } from './execution.js';
import { assertSameDatabase } from './fit.js';

/** Long enough to span the gap between two pages, and short because an idle reader keeps its snapshot. */
const IDLE_MS = 500;
/** Under a connection limit, another worker may be waiting for its place. */
const LIMITED_IDLE_MS = 100;
/** Under a connection limit, a reader then goes to the back of the line, so that other workers and runs get a turn. */
const TURN_MS = 5_000;

interface Warm {
  reader: Reader;
  /** A reader cannot change its session, or leave snapshots once it has joined one. */
  fit: string;
  execution?: Execution;
  lease: Lease | undefined;
  openedAt: number;
  idleTimer?: NodeJS.Timeout;
}

interface SplitConnections {
  /** Asks for connections that will share this worker's snapshot, and gives how many there may be. */
  reserve: (wanted: number) => Promise<number>;
  planned: () => void;
}

/** One worker's connections to one database, within a limit that all workers share. */
export class Readers {
  private readonly idle: Warm[] = [];
  private readonly closing = new Set<Promise<void>>();
  private readonly limit: number | undefined;

  constructor(
    private readonly context: WorkerContext,
    private readonly name: string,
    readonly scope: Scope,
  ) {
    this.limit = scope.connections.options.maxConnections;
  }

  /** Lends a reader that is on its own thread, and in the execution's snapshot. */
  async use<T>(execution: Execution, signal: AbortSignal, work: (reader: Reader) => Promise<T>): Promise<T> {
    const { plan, held } = execution;
    const warm = await this.take(execution, signal);
    try {
      if (warm.execution !== execution) {
        // Joining a snapshot proves which database this is. Without one, it has to be asked.
        if (held.token === undefined) assertSameDatabase(plan, await warm.reader.check(plan, signal));
        else await warm.reader.begin(held.token, [plan.query], signal);
      }
      warm.execution = execution;
      const result = await work(warm.reader);
      if (warm.lease && performance.now() - warm.openedAt > TURN_MS) await this.discard(warm);
      else this.keep(warm);
      return result;
    } catch (error) {
      await this.discard(warm);
      throw error;
    }
  }

  /**
   * Counts a split's two connections: one to hold the snapshot, and a spare until `planned`. Splits may take only
   * half of the limit at a time, so the pages that they wait for can always run.
   */
  async forSplit<T>(signal: AbortSignal, work: (split: SplitConnections) => Promise<T>): Promise<T> {
    const leases: (Lease | undefined)[] = [];
    // The readers take the spare's place, and more where that needs no waiting. One then takes the holder's.
    const reserve = async (wanted: number): Promise<number> => {
      if (this.limit === undefined) return wanted;
      for (let lease; leases.length - 2 < wanted && (lease = await this.acquire('connections', signal, () => true));)
        leases.push(lease);
      return leases.length - 2;
    };
    try {
      leases.push(await this.acquire('holders', signal));
      leases.push(await this.acquire('connections', signal));
      leases.push(await this.acquire('connections', signal));
      return await work({ reserve, planned: () => leases[2]?.release() });
    } finally {
      for (const lease of leases) lease?.release();
    }
  }

  /** Waits for a place under the shared limit. Undefined where there is no limit, or once `needless` holds. */
  async acquire(
    what: 'holders' | 'connections',
    signal: AbortSignal,
    needless?: () => boolean,
  ): Promise<Lease | undefined> {
    if (this.limit === undefined) return undefined;
    const { redis, prefix, lockDuration } = this.context;
    const limit = what === 'holders' ? Math.floor(this.limit / 2) : this.limit;
    return new Leases(redis, prefix, what, this.name).acquire(limit, lockDuration, signal, needless);
  }

  async close(): Promise<void> {
    await Promise.all([...this.closing, ...[...this.idle].map((warm) => this.discard(warm))]);
  }

  private async take(execution: Execution, signal: AbortSignal): Promise<Warm> {
    const { session } = execution.plan;
    const fit = JSON.stringify([session, execution.held.token === undefined]);
    let found: Warm | undefined;
    const reuse = (): boolean => {
      found = this.idle.findLast((warm) => warm.execution === execution) ?? this.idle.find((warm) => warm.fit === fit);
      if (found) this.wake(found);
      return found !== undefined;
    };
    if (reuse()) return found!;
    // One that does not fit makes way, so that readers never outnumber the worker's concurrency.
    if (this.idle[0]) await this.discard(this.idle[0]);
    const lease = await this.acquire('connections', signal, reuse);
    if (found) return found;
    try {
      const reader = await this.scope.connections.open({ threaded: true, session, signal, patient: true });
      return { reader, fit, lease, openedAt: performance.now() };
    } catch (error) {
      lease?.release();
      throw error;
    }
  }

  private keep(warm: Warm): void {
    warm.idleTimer = setTimeout(() => void this.discard(warm), warm.lease ? LIMITED_IDLE_MS : IDLE_MS);
    this.idle.push(warm);
  }

  private wake(warm: Warm): void {
    clearTimeout(warm.idleTimer);
    if (this.idle.includes(warm)) this.idle.splice(this.idle.indexOf(warm), 1);
  }

  private discard(warm: Warm): Promise<void> {
    this.wake(warm);
    const closed: Promise<void> = warm.reader.close().then(() => {
      warm.lease?.release();
      this.closing.delete(closed);
    });
    this.closing.add(closed);
    return closed;
  }
}
