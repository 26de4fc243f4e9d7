import type { LocalReader } from '../connections/local-reader.js';
import type { Held, Instant } from '../consistency/instant.js';
import { pinAlone, pinShared, type PinRequest } from '../consistency/pin.js';
import { unpinned } from '../consistency/unpinned.js';
import type { Plan } from '../contracts/basket.js';
import { hasCode, QueryBasketError } from '../errors.js';
import { concurrencyOf, invalidOption, warn } from '../options.js';
import type { Operation } from '../scope.js';
import { isPlan } from '../split/basket.js';
import type { PlanRequest } from '../split/subject.js';
import { planWith, wantsThreads, type StartOptions } from './planning.js';

export async function planAndPin(
  operation: Operation,
  source: Plan | PlanRequest,
  options: StartOptions,
): Promise<Pinned> {
  if (options.consistency === 'page') {
    const { strategy } = source;
    if (strategy === 'physical' || strategy === 'offset') {
      throw invalidOption(
        `Without a snapshot, ${strategy} pages can lose or repeat rows.`,
        'Use key pages, or --consistency snapshot.',
      );
    }
    if (!isPlan(source))
      source = { ...source, only: { pages: 'key', because: 'page consistency allows only key pages' } };
  }
  const lead = await operation.scope.connections.openLocal(operation, {
    session: isPlan(source) ? source.session : undefined,
  });
  try {
    return await chooseInstant(operation, lead, source, await planWith(operation, lead, source, options), options);
  } catch (error) {
    await lead.close();
    throw error;
  }
}

interface Pinned {
  plan: Plan;
  instant: Instant;
}

async function chooseInstant(
  operation: Operation,
  lead: LocalReader,
  source: Plan | PlanRequest,
  plan: Plan,
  options: StartOptions,
): Promise<Pinned> {
  const { connections } = operation.scope;
  const { signal } = operation;
  const { consistency = 'auto', acrossMachines } = options;
  const request: PinRequest = {
    connections,
    lead,
    signal,
    session: connections.sessionWith(plan.session),
    queries: [plan.query],
    plan,
    readers: Math.min(concurrencyOf(options), plan.pages.length),
    threaded: wantsThreads(connections, plan, options),
    mayLock: consistency === 'snapshot',
    use: acrossMachines ? 'machines' : 'run',
    token: options.token,
  };
  const free = (plan: Plan, mode: Held['mode'], reason: string): Pinned => ({
    plan,
    instant: unpinned(connections, lead, { mode, reason }),
  });
  const alone = async (): Promise<Instant | undefined> => {
    try {
      return acrossMachines ? undefined : await pinAlone(request);
    } catch (error) {
      if (!hasCode(error, 'SNAPSHOT_UNAVAILABLE')) throw error;
      await lead.end();
      return undefined;
    }
  };
  const oneStatement = async (plan: Plan): Promise<Pinned> => {
    if (lead.executor.snapshots.perStatement) return free(plan, 'snapshot', 'One statement read everything.');
    const instant = consistency === 'page' ? undefined : await alone();
    if (instant) return { plan, instant };
    if (consistency === 'snapshot') throw noSnapshot('even one statement may see rows change on this database');
    return free(plan, 'page', 'One statement read everything, without a snapshot.');
  };
  const byPrimaryKey = (plan: Plan, because: string): Pinned => {
    warn(options, `Each page sees its own instant, because ${because}. A row that keeps its primary key appears once.`);
    return free(plan, 'page', `Each primary-key page saw its own instant, because ${because}.`);
  };

  if (plan.pages.length === 1) return oneStatement(plan);
  if (consistency === 'page') return free(plan, 'page', 'Each page saw its own instant, as was asked.');
  const shared = await pinShared(request);
  if (!('unavailable' in shared)) return { plan, instant: shared };

  const because = shared.unavailable;
  if (consistency === 'auto' && plan.key?.primary) return byPrimaryKey(plan, because);
  if (isPlan(source) || source.key || source.strategy !== 'auto') {
    // These pages were asked for, so they are read in turn rather than replaced.
    const instant = await alone();
    if (instant) return { plan, instant };
    if (isPlan(source)) throw noSnapshot(because);
  }
  const replanned = await planWith(
    operation,
    lead,
    { ...source, only: { pages: consistency === 'auto' ? 'primaryKey' : 'none', because } },
    options,
  );
  return replanned.pages.length === 1 ? oneStatement(replanned) : byPrimaryKey(replanned, because);
}

function noSnapshot(because: string): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_UNAVAILABLE', `The rows cannot be read at one instant, because ${because}.`, {
    remedy: "Use --consistency page with key pages, or see the dialect's page in the manual for what a snapshot needs.",
  });
}
