import type { SnapshotOptions } from '../contracts/database.js';
import { concurrencyOf } from '../options.js';
import { limitSnapshotAge, Scope, type Operation } from '../scope.js';
import { isPlan } from '../split/basket.js';
import { toStatement } from '../sql/parameters.js';
import type { Instant } from './instant.js';
import { pinAlone, pinShared, type PinRequest } from './pin.js';

/** Runs `work` in a scope whose queries all see one instant. */
export async function inSnapshot<T>(
  operation: Operation,
  options: SnapshotOptions,
  work: (scope: Scope) => Promise<T>,
): Promise<T> {
  const { connections, snapshot: outer } = operation.scope;
  const instant = outer ?? (await pinForScope(operation, options));
  const scope = new Scope(connections, instant, operation.signal);
  try {
    if (!outer) limitSnapshotAge(operation);
    return await work(scope);
  } finally {
    await scope.close();
    if (!outer) await instant.close();
  }
}

async function pinForScope(operation: Operation, options: SnapshotOptions): Promise<Instant> {
  const { connections } = operation.scope;
  const queries = options.queries?.map((query) => (isPlan(query) ? query.query : toStatement(query)));
  const lead = await connections.openLocal(operation);
  try {
    const request: PinRequest = {
      connections,
      lead,
      queries,
      signal: operation.signal,
      session: connections.sessionWith({ settings: await lead.executor.settings() }),
      readers: concurrencyOf(options),
      threaded: true,
      mayLock: options.consistency !== 'auto',
      use: 'scope',
    };
    const shared = await pinShared(request);
    return 'unavailable' in shared ? await pinAlone(request) : shared;
  } catch (error) {
    await lead.close();
    throw error;
  }
}
