import { isDeepStrictEqual } from 'node:util';
import type { Plan } from '../contracts/basket.js';
import type { Consistency } from '../contracts/database.js';
import type { EarlierDataset, HeldConsistency } from '../contracts/run.js';
import { QueryBasketError, resumeMismatch } from '../errors.js';
import { isPlan, parsePlan } from '../plan/basket.js';
import { outputColumns } from '../plan/schema.js';
import type { PlanRequest } from '../plan/subject.js';
import { snapshotLost } from '../source/pools/pool.js';
import type { Operation } from '../source/scope.js';
import { isSameStatement, toStatement } from '../sql/parameters.js';
import type { RunRequest } from './engine.js';
import { chooseConcurrency, planRequest, type RunOptions } from './options.js';

/** A dataset that a run is to deliver. */
export interface Wanted {
  name: string;
  /** A basket that was given or that is being resumed, or else what to plan. */
  from: Plan | PlanRequest;
  /** Only where it has finished pages. */
  earlier?: EarlierDataset;
}

export async function findWanted(operation: Operation, request: RunRequest<unknown>): Promise<Wanted[]> {
  const { queries, options, sink } = request;
  const { dialect } = operation.scope.connections;
  const readers = options.onWorkers ? undefined : chooseConcurrency(options);
  const wanted = [...queries].map(([name, query]) => ({
    name,
    from: isPlan(query)
      ? parsePlan(query, dialect.name)
      : { ...planRequest(toStatement(query), options, false), readers },
  }));
  const found = (await sink.findEarlier?.([...queries.keys()])) ?? [];
  return wanted.map(({ name, from }, at) => {
    const earlier = found[at];
    if (earlier) assertSameRequest(operation, from, options, earlier);
    return earlier?.keptPages.length ? { name, from: earlier.basket, earlier } : { name, from };
  });
}

export function isFinished({ earlier }: Wanted): boolean {
  return earlier !== undefined && earlier.keptPages.length === earlier.basket.pages.length;
}

/** The consistency at which the missing pages are read. */
export function resumedConsistency(wanted: readonly Wanted[], asked: Consistency = 'auto'): Consistency {
  if (wanted.some(({ earlier }) => earlier?.consistency.mode === 'page')) return 'page';
  // Pages that are not key ranges can be resumed only in the same snapshot, whatever was asked.
  return asked === 'page' && wanted.some(needsSameSnapshot) ? 'auto' : asked;
}

/** What holds for the whole output once the missing pages are read at `now`. Refuses to mix snapshots unasked. */
export function combineConsistency(
  wanted: readonly Wanted[],
  now: HeldConsistency,
  asked: Consistency | undefined,
): HeldConsistency {
  let held = now;
  for (const dataset of wanted) {
    const before = dataset.earlier?.consistency;
    const same = (field: 'token' | 'position'): boolean =>
      before?.[field] !== undefined && before[field] === now[field];
    if (!before || (before.mode === 'snapshot' && (before === now || same('token') || same('position')))) continue;
    if (before.mode === 'page' && asked !== 'snapshot') held = before;
    else if (asked === 'page' && !needsSameSnapshot(dataset))
      held = { mode: 'page', reason: 'The run was resumed outside its original snapshot, as requested.' };
    else throw cannotContinue(wanted, dataset.earlier!);
  }
  return held;
}

function needsSameSnapshot(dataset: Wanted): boolean {
  return dataset.earlier !== undefined && dataset.earlier.basket.strategy !== 'key' && !isFinished(dataset);
}

function cannotContinue(wanted: readonly Wanted[], { consistency, readAt }: EarlierDataset): QueryBasketError {
  if (consistency.mode === 'page') return snapshotLost('The earlier run had no snapshot', true);
  const snapshot = `The earlier run's snapshot${readAt ? ` of ${readAt}` : ''}`;
  if (!wanted.every(isFinished))
    return snapshotLost(`${snapshot} is gone, the data may have changed`, !wanted.some(needsSameSnapshot));
  const message = `The output is finished, so nothing was read. ${snapshot} is gone, and the data may have changed since.`;
  return new QueryBasketError('SNAPSHOT_LOST', message, { remedy: 'Pass overwrite: true to read it again.' });
}

function assertSameRequest(
  { scope: { connections } }: Operation,
  from: Wanted['from'],
  { types }: RunOptions,
  { basket, columns, location }: EarlierDataset,
): void {
  const session = connections.sessionWith(basket.session);
  const same = {
    dialect: basket.dialect === connections.dialect.name,
    'query or parameter': isSameStatement(from.query, basket.query),
    basket: !isPlan(from) || isDeepStrictEqual(from.pages, basket.pages),
    session: session.role === basket.session.role && isDeepStrictEqual(session.settings, basket.session.settings ?? {}),
  };
  const differing = Object.entries(same).find(([, equal]) => !equal)?.[0];
  if (differing) throw resumeMismatch(location, differing);
  if (!isDeepStrictEqual(outputColumns(basket.schema, types), columns)) throw resumeMismatch(location, 'column type');
}
