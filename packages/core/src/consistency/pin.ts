import type { Connections, ReaderRequest } from '../connections/connections.js';
import type { LocalReader } from '../connections/local-reader.js';
import type { Reader } from '../connections/reader.js';
import type { Plan, Statement } from '../contracts/basket.js';
import type { Session } from '../contracts/dialect.js';
import { hasCode, throwIfAborted } from '../errors.js';
import { ExportedInstant } from './exported.js';
import { FixedInstant } from './fixed.js';
import { closeAll, type Instant } from './instant.js';

/** A rewrite can slip in between taking a snapshot and guarding its tables. */
const BEGIN_ATTEMPTS = 3;

export interface PinRequest extends ReaderRequest {
  connections: Connections;
  /** Passes to the instant, or is closed, once one is made. Otherwise it stays the caller's. */
  lead: LocalReader;
  session: Session;
  /** Undefined where they are not known yet. */
  queries: readonly Statement[] | undefined;
  /** It was made before the snapshot, so it is checked again inside it. */
  plan?: Plan;
  readers: number;
  mayLock: boolean;
  /** `scope` serves many runs. `machines` serves other processes, which can join only by a token. */
  use: 'run' | 'scope' | 'machines';
  /** An earlier run's snapshot, to join if it still stands. */
  token?: string;
}

/** One instant for several readers, or why there is none, as a clause. */
export async function pinShared(request: PinRequest): Promise<Instant | { unavailable: string }> {
  const { lead, use } = request;
  const { snapshots } = lead.executor;
  try {
    const instant = snapshots.export ? await pinExported(request) : undefined;
    if (instant) return instant;
    await lead.end();
    if (use !== 'machines') {
      const together = request.readers === 1 ? await pinAlone(request) : await pinTogether(request);
      if (together) return together;
    }
    const byLock = snapshots.startTogether && !request.mayLock ? ' without a lock' : '';
    return {
      unavailable:
        use === 'machines' ? 'workers cannot share a snapshot' : `connections cannot share a snapshot${byLock}`,
    };
  } catch (error) {
    if (!hasCode(error, 'SNAPSHOT_UNAVAILABLE')) throw error;
    await lead.end();
    return { unavailable: `there is no snapshot to share (${error.message.replace(/\.$/, '')})` };
  }
}

/** A snapshot on one connection, which reads every page in turn. */
export async function pinAlone(request: PinRequest): Promise<Instant> {
  const { connections, lead, session, threaded } = request;
  const [onThread] = await connections.openSeveral(threaded ? 1 : 0, request);
  try {
    const position = await beginOn(onThread ?? lead, request);
    if (onThread) await lead.close();
    const reason = 'One connection read everything in one snapshot.';
    return new FixedInstant([onThread ?? lead], { mode: 'snapshot', reason, position }, session);
  } catch (error) {
    await onThread?.close();
    throw error;
  }
}

async function pinExported(request: PinRequest): Promise<Instant | undefined> {
  const { connections, lead, session, signal, use } = request;
  // Threads start while the lead takes its snapshot. Other uses need only one reader, to prove the token.
  const opening = connections.openSeveral(use === 'run' ? request.readers : 1, {
    ...request,
    threaded: request.threaded && use === 'run',
  });
  let instant: Instant | undefined;
  try {
    const position = await beginOn(lead, request);
    const token = await lead.cancellable(signal, () => lead.executor.snapshots.export!());
    const opened = await opening;
    if (token === undefined || !(await canJoin(opened, token, signal))) return undefined;
    if (use !== 'run') await closeAll(opened);
    const held = { mode: 'snapshot', reason: 'Every page was read in one shared snapshot.', token, position } as const;
    return (instant = new ExportedInstant(connections, new FixedInstant([lead], held, session), opened));
  } finally {
    if (!instant) await closeAll(await opening);
  }
}

/** Behind a load balancer, a token may name a snapshot on another server. */
async function canJoin([reader]: Reader[], token: string, signal: AbortSignal): Promise<boolean> {
  try {
    await reader?.begin(token, [], signal);
    return true;
  } catch (error) {
    if (hasCode(error, 'SNAPSHOT_LOST', 'SNAPSHOT_UNAVAILABLE')) return false;
    throw error;
  }
}

async function pinTogether(request: PinRequest): Promise<Instant | undefined> {
  const { connections, lead, queries, signal, mayLock } = request;
  const { snapshots } = lead.executor;
  if (!snapshots.startTogether) return undefined;
  const reserved = request.use === 'scope' ? 1 : 0;
  const readers = await connections.openSeveral(request.readers + reserved, request);
  try {
    throwIfAborted(signal);
    if (readers.length < 2) {
      await closeAll(readers);
      return await pinAlone(request);
    }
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
    const texts = queries?.map((query) => lead.textOf(query));
    const outcome = await lead.cancellable(signal, () =>
      snapshots.startTogether!({ start, keep, mayLock, queries: texts }),
    );
    if ('advice' in outcome) return undefined;
    for (const reader of readers) await reader.guard(queries ?? [], signal);
    if (request.plan) await readers[0]!.check(request.plan, signal);
    await lead.close();
    const { proof, position } = outcome;
    const reason = `Readers began their snapshots at one instant: ${proof}.`;
    return new FixedInstant(readers.splice(0), { mode: 'snapshot', reason, position }, request.session, {
      reserved,
      queries,
    });
  } finally {
    await closeAll(readers);
  }
}

async function beginOn(reader: Reader, { queries = [], plan, token, signal }: PinRequest): Promise<string | undefined> {
  for (let attempt = 1; ; attempt++) {
    try {
      const position = await reader.begin(attempt === 1 ? token : undefined, queries, signal);
      if (plan) await reader.check(plan, signal);
      return position;
    } catch (error) {
      if (!hasCode(error, 'SNAPSHOT_LOST') || attempt === BEGIN_ATTEMPTS) throw error;
    }
  }
}
