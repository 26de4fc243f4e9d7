import type { Plan, Statement } from '../contracts/basket.js';
import type { Session } from '../contracts/dialect.js';
import { invalidOption, QueryBasketError } from '../errors.js';
import { isPlan } from '../plan/basket.js';
import type { PlanRequest } from '../plan/subject.js';
import type { Connections } from '../source/connections.js';
import { Lead } from '../source/lead.js';
import type { ReaderPool } from '../source/pools/pool.js';
import type { Reader } from '../source/reader.js';
import { limitSnapshotAge, type Operation } from '../source/scope.js';
import { chooseConcurrency, type RunOptions } from './options.js';
import { isFinished, resumedConsistency, type Wanted } from './resume.js';

/** The database, pinned for one run. */
export interface Source {
  connections: Connections;
  signal: AbortSignal;
  /** The pages that its consistency allows. */
  only?: PlanRequest['only'];
  withPlanner<T>(work: (reader: Reader) => Promise<T>): Promise<T>;
  /** Readers for these baskets, which are those with pages left to read. */
  lend(baskets: readonly Plan[], threaded: boolean): Promise<ReaderPool>;
  close(): Promise<void>;
}

export async function pinSource(operation: Operation, wanted: readonly Wanted[], options: RunOptions): Promise<Source> {
  const { scope, signal } = operation;
  const { connections, snapshot } = scope;
  const queries = wanted.filter((dataset) => !isFinished(dataset)).map(({ from }) => from.query);
  const session = wanted.map(({ from }) => from).find(isPlan)?.session;
  if (snapshot) {
    return {
      connections,
      signal,
      withPlanner: (work) => withReader(operation, { queries, session }, work),
      lend: () => Promise.resolve(snapshot),
      close: () => Promise.resolve(),
    };
  }

  const consistency = resumedConsistency(wanted, options.consistency);
  if (consistency === 'page') wanted.filter((dataset) => !isFinished(dataset)).forEach(assertNeedsNoSnapshot);
  // One finished query stands by itself. Several are kept only while the database is provably as they show it.
  const finished = wanted.every(isFinished) && (wanted.length === 1 || consistency === 'page');
  const lead = new Lead(connections, await connections.openLocal(operation, { session }), queries, signal);
  let pool: ReaderPool | undefined;
  const close = (): Promise<void> => (pool ?? lead.reader).close();
  if (consistency !== 'page' && !finished) {
    await lead.pin(wanted.find(({ earlier }) => earlier)?.earlier!.consistency.token).catch(async (error: unknown) => {
      await close();
      throw error;
    });
    limitSnapshotAge(operation);
  }

  function choosePool(baskets: readonly Plan[], threaded: boolean): Promise<ReaderPool> {
    if (finished) return lead.unpin(wanted[0]!.earlier!.consistency);
    const pages = baskets.reduce((sum, basket) => sum + basket.pages.length, 0);
    if (pages === 1 && wanted.length === 1 && lead.reader.executor.snapshots.perStatement) {
      return lead.unpin({
        mode: 'snapshot',
        reason: ['One statement read everything.', ...explainUnavailable(lead)].join(' '),
      });
    }
    if (consistency === 'page')
      return lead.unpin({ mode: 'page', reason: 'Each page saw its own snapshot, as requested.' });
    if (lead.unavailable) throw noSnapshot(lead.unavailable);
    return lead.share({
      signal,
      threaded,
      plans: baskets,
      session: connections.sessionWith(baskets[0]?.session ?? session),
      readers: Math.min(chooseConcurrency(options), pages),
      mayLock: consistency === 'snapshot',
      use: options.onWorkers ? 'workers' : 'run',
      reserve: options.onWorkers?.reserve,
    });
  }

  /** A queue's worker must keep renewing its locks, so there a blocking driver plans on a thread. */
  async function withPlanner<T>(work: (reader: Reader) => Promise<T>): Promise<T> {
    const apart = options.onWorkers && connections.dialect.blocking && !lead.reader.executor.snapshots.export;
    const planner = apart ? await connections.openSpare({ threaded: true, session, signal }) : undefined;
    try {
      // The readers will begin a snapshot of their own, and until then this one could hold up the planner.
      if (planner) await lead.reader.end();
      return await work(planner ?? lead.reader);
    } finally {
      await planner?.close();
    }
  }

  const only: Source['only'] = lead.unavailable
    ? { pages: 'none', because: 'its pages could not share a snapshot' }
    : consistency === 'page'
      ? { pages: 'key', because: 'page consistency allows only key pages' }
      : undefined;
  const lend: Source['lend'] = async (baskets, threaded) => (pool = await choosePool(baskets, threaded));
  return { connections, signal, only, withPlanner, lend, close };
}

/** Lends one connection: of the scope's snapshot, if it has one. */
export async function withReader<T>(
  operation: Operation,
  { queries, session }: { queries: readonly Statement[]; session?: Session },
  work: (reader: Reader) => Promise<T>,
): Promise<T> {
  const { scope, signal, patient } = operation;
  const { snapshot } = scope;
  if (!snapshot) return scope.connections.borrow(operation, work);
  const reader = (await snapshot.take({ queries, session, signal, patient, threaded: false, need: 'wait' }))!;
  try {
    return await work(reader);
  } finally {
    await snapshot.give(reader);
  }
}

function assertNeedsNoSnapshot({ from: { strategy } }: Wanted): void {
  if (strategy === 'auto' || strategy === 'key' || strategy === 'stream') return;
  throw invalidOption(
    `Without a snapshot, ${typeof strategy === 'function' ? 'custom' : strategy} pages can lose or repeat rows.`,
    "Use key pages, or pass consistency: 'snapshot'.",
  );
}

function explainUnavailable({ unavailable }: Lead): string[] {
  return unavailable ? [unavailable.message, unavailable.remedy] : [];
}

function noSnapshot({ message, remedy }: QueryBasketError): QueryBasketError {
  const mix = /consistency/.test(remedy) ? '' : " To accept rows from different snapshots, pass consistency: 'page'.";
  return new QueryBasketError('SNAPSHOT_UNAVAILABLE', `The rows cannot all be read in one snapshot. ${message}`, {
    remedy: remedy + mix,
  });
}
