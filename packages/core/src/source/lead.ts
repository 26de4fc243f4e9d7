import type { Plan, Statement } from '../contracts/basket.js';
import type { Session } from '../contracts/dialect.js';
import type { HeldConsistency } from '../contracts/run.js';
import { hasCode, throwIfAborted, type QueryBasketError } from '../errors.js';
import type { Connections, ReaderRequest } from './connections.js';
import type { LocalReader } from './local-reader.js';
import { ExportedPool } from './pools/exported.js';
import { FixedPool } from './pools/fixed.js';
import { closeAll, type ReaderPool } from './pools/pool.js';
import { unpinnedPool } from './pools/unpinned.js';
import type { Reader } from './reader.js';

/** A rewrite can slip in between taking a snapshot and guarding its tables. */
const BEGIN_ATTEMPTS = 3;
const NOT_JOINABLE = 'Another connection could not join it. Behind a load balancer, connect to one server.';

export interface ShareRequest extends ReaderRequest {
  session: Session;
  /** They are checked again where the readers have to begin a later snapshot than the lead's. */
  plans: readonly Plan[];
  readers: number;
  /** Writers may be held up briefly. */
  mayLock: boolean;
  /** `scope` serves many runs, and `workers` other processes. */
  use: 'run' | 'scope' | 'workers';
  /** Asks for the connections that this process needs besides the lead, and gives how many it may have. */
  reserve?: (connections: number) => Promise<number>;
}

/** A run's first connection. It pins the snapshot, plans inside it, and then shares it with the readers. */
export class Lead {
  /** Why the queries have no snapshot, where `pin` found that. */
  unavailable: QueryBasketError | undefined;
  private position: string | undefined;
  private pinnedAt = '';

  /** `queries` is undefined where they are not known yet. */
  constructor(
    private readonly connections: Connections,
    readonly reader: LocalReader,
    private readonly queries: readonly Statement[] | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** `token` names an earlier run's snapshot, which is joined if it still stands. */
  async pin(token?: string): Promise<void> {
    try {
      this.position = await this.beginOn(this.reader, token);
      this.pinnedAt = new Date().toISOString();
    } catch (error) {
      if (!hasCode(error, 'SNAPSHOT_UNAVAILABLE')) throw error;
      await this.reader.end();
      this.unavailable = error;
    }
  }

  /** As many readers as provably share one snapshot, and one where there is no proof. The pool takes over the lead. */
  async share(request: ShareRequest): Promise<ReaderPool> {
    if (this.unavailable) throw this.unavailable;
    const { snapshots } = this.reader.executor;
    const token = await this.reader.cancellable(this.signal, async () => snapshots.export?.());
    const exported = token === undefined ? undefined : await this.shareByToken(request, token);
    if (exported) return exported;
    await this.reader.end();
    if (!snapshots.startTogether) return this.readAlone(request, token === undefined ? undefined : NOT_JOINABLE);
    const readers = request.readers > 1 ? ((await request.reserve?.(request.readers)) ?? request.readers) : 1;
    return readers > 1 ? this.startTogether({ ...request, readers }) : this.readAlone(request);
  }

  /** Lets go of the snapshot. Each statement then sees its own, so a page can be tried again on any connection. */
  async unpin(held: HeldConsistency): Promise<ReaderPool> {
    await this.reader.end();
    return unpinnedPool(this.connections, this.reader, held);
  }

  private async shareByToken(request: ShareRequest, token: string): Promise<ReaderPool | undefined> {
    // Other uses open their readers later, and need only one now, to prove the token.
    const forRun = request.use === 'run';
    const opened = await this.connections.openSeveral(forRun ? request.readers : 1, {
      ...request,
      threaded: request.threaded && forRun,
    });
    try {
      await opened[0]?.begin(token, [], this.signal);
      if (!forRun) await closeAll(opened);
      const reason = 'Every page was read in one shared snapshot.';
      const holder = new FixedPool([this.reader], { reason, token, position: this.position }, request.session);
      return new ExportedPool(this.connections, holder, opened.splice(0), this.pinnedAt);
    } catch (error) {
      if (hasCode(error, 'SNAPSHOT_LOST', 'SNAPSHOT_UNAVAILABLE')) return undefined;
      throw error;
    } finally {
      await closeAll(opened);
    }
  }

  private async startTogether(request: ShareRequest): Promise<ReaderPool> {
    const { reader: lead, queries, signal } = this;
    const reserved = request.use === 'scope' ? 1 : 0;
    const readers = await this.connections.openSeveral(request.readers + reserved, request);
    const start = async (token?: string): Promise<(string | undefined)[]> => {
      const begun = readers.map((reader) => reader.begin(token, [], signal));
      await Promise.allSettled(begun);
      return Promise.all(begun);
    };
    const keep = (kept: readonly number[]): Promise<void> => {
      const all = readers.splice(0);
      readers.push(...all.filter((_, at) => kept.includes(at)));
      return closeAll(all.filter((_, at) => !kept.includes(at)));
    };
    let advice: string | undefined;
    try {
      throwIfAborted(signal);
      const together = { start, keep, mayLock: request.mayLock, queries: queries?.map((query) => lead.toSql(query)) };
      const outcome =
        readers.length > 1 && (await lead.cancellable(signal, () => lead.executor.snapshots.startTogether!(together)));
      if (outcome && 'proof' in outcome) {
        for (const reader of readers) await reader.guard(queries ?? [], signal);
        for (const plan of request.plans) await readers[0]!.check(plan, signal);
        await lead.close();
        const reason = `${readers.length} connections shared one snapshot: ${outcome.proof}.`;
        const { position } = outcome;
        return new FixedPool(readers.splice(0), { reason, position }, request.session, { reserved, queries });
      }
      advice = outcome ? `Several connections could not be proved to share it. ${outcome.advice}` : undefined;
    } finally {
      await closeAll(readers);
    }
    return this.readAlone(request, advice);
  }

  private async readAlone(request: ShareRequest, advice?: string): Promise<ReaderPool> {
    const [onThread] = await this.connections.openSeveral(request.threaded ? 1 : 0, request);
    const reader = onThread ?? this.reader;
    try {
      const position = await this.beginOn(reader);
      for (const plan of request.plans) await reader.check(plan, this.signal);
      if (onThread) await this.reader.close();
      const reason = ['One connection read everything in one snapshot.', advice].filter(Boolean).join(' ');
      return new FixedPool([reader], { reason, position }, request.session);
    } catch (error) {
      await onThread?.close();
      throw error;
    }
  }

  private async beginOn(reader: Reader, token?: string): Promise<string | undefined> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await reader.begin(attempt === 1 ? token : undefined, this.queries ?? [], this.signal);
      } catch (error) {
        if (!hasCode(error, 'SNAPSHOT_LOST') || attempt === BEGIN_ATTEMPTS) throw error;
      }
    }
  }
}
