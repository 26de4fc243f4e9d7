import { isDeepStrictEqual } from 'node:util';
import { snapshotLost, type Held } from '../consistency/instant.js';
import type { Query, QueryWithParams, ReadOptions } from '../contracts/database.js';
import type { Destination, Format } from '../contracts/sink.js';
import { QueryBasketError } from '../errors.js';
import type { Operation } from '../scope.js';
import { formatRecord, readManifest, withParts, type Manifest } from '../sink/manifest.js';
import { withCommits, intactParts } from '../sink/output.js';
import { isPlan, parsePlan } from '../split/basket.js';
import { outputColumns } from '../split/schema.js';
import { isSameStatement, toStatement } from '../sql/parameters.js';
import type { StartOptions } from './planning.js';

type EarlierRun = Pick<Manifest, 'basket' | 'consistency'>;

/** The earlier run at a destination, with only the pages that are still intact. It is left open, as the resume may yet be refused. */
export async function earlierRun(
  { scope }: Operation,
  query: Query,
  { types }: ReadOptions,
  destination: Destination,
  format: Format,
): Promise<Manifest | undefined> {
  const found = await readManifest(destination);
  if (!found) return undefined;
  const { connections } = scope;
  const { basket } = found;
  const given = isPlan(query) ? parsePlan(query, connections.dialect.name) : undefined;
  const session = connections.sessionWith(basket.session);
  const same = {
    dialect: basket.dialect === connections.dialect.name,
    query: isSameStatement(given?.query ?? toStatement(query as QueryWithParams), basket.query),
    basket: !given || isDeepStrictEqual(given.pages, basket.pages),
    session: session.role === basket.session.role && isDeepStrictEqual(session.settings, basket.session.settings ?? {}),
    format: isDeepStrictEqual(formatRecord(format), found.format),
  };
  const differing =
    Object.entries(same).find(([, equal]) => !equal)?.[0] ??
    (isDeepStrictEqual(outputColumns(basket.schema, types), found.schema) ? undefined : 'column type');
  if (differing) throw resumeMismatch(destination, differing === 'query' ? 'query or parameter' : differing);
  const gathered = await withCommits(destination, found);
  const parts = await intactParts(destination, gathered.parts);
  return { ...withParts(gathered, parts), complete: found.complete && parts.length === gathered.parts.length };
}

/** What holds for the whole output once more pages are read at `now`. Refuses to mix instants unasked. */
export function continuedConsistency(earlier: EarlierRun, now: Held, asked: ReadOptions['consistency']): Held {
  const before = earlier.consistency;
  const keyPages = earlier.basket.strategy === 'key';
  const same = (field: 'token' | 'position'): boolean => before[field] !== undefined && before[field] === now[field];
  if (before.mode === 'snapshot' && (same('token') || same('position'))) return now;
  if (before.mode === 'page' && asked !== 'snapshot') return before;
  if (keyPages && asked === 'page')
    return { mode: 'page', reason: 'The run was resumed at a later instant, as was asked.' };
  const fault =
    before.mode === 'page'
      ? 'The earlier run had no snapshot'
      : "The earlier run's snapshot is gone, the data may have changed";
  throw snapshotLost(fault, keyPages);
}

export function resumeOptions(options: StartOptions, earlier: EarlierRun | undefined): StartOptions {
  if (!earlier) return options;
  const { mode, token } = earlier.consistency;
  if (mode === 'page') return { ...options, consistency: 'page' };
  // Other pages than key ranges can go on only at the same instant, whatever was asked.
  const needsSnapshot = options.consistency === 'page' && earlier.basket.strategy !== 'key';
  return { ...options, token, consistency: needsSnapshot ? 'auto' : options.consistency };
}

export function assertSameDatabase(destination: Destination, { basket }: EarlierRun, now: string | undefined): void {
  if (basket.database !== undefined && basket.database !== now) throw resumeMismatch(destination, 'database');
}

/** A run with no page left is not started again, but must not pass for an extract of something else. */
export async function assertStillWanted(
  operation: Operation,
  destination: Destination,
  earlier: EarlierRun,
  { consistency }: ReadOptions,
): Promise<void> {
  if (earlier.consistency.mode === 'page') continuedConsistency(earlier, earlier.consistency, consistency);
  const reader = await operation.scope.connections.openLocal(operation, { session: earlier.basket.session });
  try {
    assertSameDatabase(destination, earlier, await reader.identity(operation.signal));
  } finally {
    await reader.close();
  }
}

function resumeMismatch({ store, file = '' }: Destination, what: string): QueryBasketError {
  return new QueryBasketError('RESUME_MISMATCH', `The run at ${store.locate(file)} has another ${what}.`, {
    remedy: 'Resume with what the first run was given, or start over with --overwrite.',
  });
}
