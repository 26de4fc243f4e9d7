import type { SnapshotOptions } from '../contracts/database.js';
import { isPlan } from '../plan/basket.js';
import { Lead } from '../source/lead.js';
import type { ReaderPool } from '../source/pools/pool.js';
import { limitSnapshotAge, Scope, type Operation } from '../source/scope.js';
import { toStatement } from '../sql/parameters.js';
import { chooseConcurrency } from './options.js';

/** Runs `work` in a scope whose queries all see one snapshot. */
export async function inSnapshot<T>(
  operation: Operation,
  options: SnapshotOptions,
  work: (scope: Scope) => Promise<T>,
): Promise<T> {
  const { connections, snapshot: outer } = operation.scope;
  const pool = outer ?? (await pinForScope(operation, options));
  const scope = new Scope(connections, pool, operation.signal);
  try {
    if (!outer) limitSnapshotAge(operation);
    return await work(scope);
  } finally {
    await scope.close();
    if (!outer) await pool.close();
  }
}

async function pinForScope(operation: Operation, options: SnapshotOptions): Promise<ReaderPool> {
  const { scope, signal } = operation;
  const { connections } = scope;
  const queries = options.queries?.map((query) => (isPlan(query) ? query.query : toStatement(query)));
  const lead = new Lead(connections, await connections.openLocal(operation), queries, signal);
  try {
    const session = connections.sessionWith({ settings: await lead.reader.executor.settings() });
    await lead.pin();
    const [readers, mayLock] = [chooseConcurrency(options), options.consistency !== 'auto'];
    return await lead.share({ signal, session, plans: [], readers, threaded: true, mayLock, use: 'scope' });
  } catch (error) {
    await lead.reader.close();
    throw error;
  }
}
