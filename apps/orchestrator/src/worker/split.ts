import { randomUUID } from 'node:crypto';
import {
  isPlan,
  pause,
  throwIfAborted,
  type Operation,
  type Page,
  type Run,
  type StartOptions,
} from '@querybasket/core/internal';
import { childJob } from '../jobs.js';
import { assertWithin, QUEUE_LIMITS } from '../limits.js';
import type { RequestOf } from '../request.js';
import type { Delivery } from './delivery.js';
import type { Execution } from './execution.js';
import { assertOwnSession } from './fit.js';
import type { Readers } from './readers.js';

const JOBS_A_BATCH = 500;
const HOLD_INTERVAL_MS = 100;

interface Dispatch extends Pick<Execution, 'held' | 'outputId'> {
  /** Those still to be read. */
  pages: readonly Page[];
  /** Of the finished pages. Without it, the results and counts that the record has still stand. */
  rows?: number;
}

interface Splitting {
  operation: Operation;
  options: StartOptions;
  /** Adds the page jobs, and returns once they no longer need this worker's snapshot. */
  dispatch: (run: Run, work: Dispatch) => Promise<void>;
}

/** What every kind of run that has pages does around its planning. */
export function splitIntoPages<T>(
  delivery: Delivery,
  readers: Readers,
  request: RequestOf<'extract' | 'map'>,
  work: (splitting: Splitting) => Promise<T>,
): Promise<T> {
  const { signal } = delivery;
  const { query, splitSize, key, strategy, assumeRepeatable, consistency, types } = request;
  const { role } = isPlan(query) ? query.session : {};
  if (role !== undefined)
    assertOwnSession(readers.scope.connections, { ...readers.scope.connections.options.session, role });
  const warnings: string[] = [];
  const onWarning = (message: string): void => void warnings.push(message);
  const options = { splitSize, key, strategy, assumeRepeatable, consistency, types, onWarning, acrossMachines: true };
  return readers.forSplit(signal, (planned) =>
    readers.scope.operate({ signal }, (operation) =>
      work({
        operation,
        options,
        async dispatch(run, pages) {
          planned();
          await addPages(delivery, run, pages, warnings);
          if (pages.held.token !== undefined) await untilPagesEnd(delivery, operation.signal);
        },
      }),
    ),
  );
}

async function addPages(
  delivery: Delivery,
  run: Run,
  { pages, rows, ...shared }: Dispatch,
  warnings: string[],
): Promise<void> {
  const { context, job, record, route } = delivery;
  const { runId } = record;
  const { columns, operation } = run;
  const plan = { ...run.plan, session: operation.scope.connections.sessionWith(run.plan.session) };
  const resumedPages = plan.pages.length - pages.length;
  const text = JSON.stringify({ ...shared, plan, columns, resumedPages } satisfies Execution);
  assertWithin(text, QUEUE_LIMITS.planBytes, 'The SQL of all pages', 'Use a larger split size.');
  const execution = randomUUID();
  const counts = rows === undefined ? {} : { rows: String(rows), pagesDone: String(resumedPages), resultBytes: '0' };
  await delivery.update(
    {
      ...counts,
      execution,
      plan: text,
      pages: String(plan.pages.length),
      estimatedRows: String(plan.estimatedRows ?? ''),
      warnings: JSON.stringify(warnings),
    },
    { forgetPages: rows !== undefined },
  );
  const { strategy } = plan;
  context.monitor.log('info', 'run.split', { runId, pages: pages.length, strategy, consistency: shared.held.mode });

  const parent = { id: job.id!, queue: job.queueQualifiedName };
  // Every run's early pages go before any run's late ones, so a small run never waits for the whole of a large one.
  const jobs = pages.map(({ index: page }, position) => childJob(parent, { runId, execution, page }, position + 1));
  for (let from = 0; from < jobs.length; from += JOBS_A_BATCH) {
    throwIfAborted(operation.signal);
    await context.queues.addChildren(route, jobs.slice(from, from + JOBS_A_BATCH));
  }
}

async function untilPagesEnd({ job }: Delivery, signal: AbortSignal): Promise<void> {
  while ((await job.getDependenciesCount({ unprocessed: true })).unprocessed) await pause(HOLD_INTERVAL_MS, signal);
}
