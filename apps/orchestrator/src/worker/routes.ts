import { scopeOf, taskReference, type Task } from '@querybasket/core/internal';
import type { Job } from 'bullmq';
import { withJoins } from '../join/route.js';
import { extractKind } from '../kinds/extract.js';
import { mapKind } from '../kinds/map.js';
import { routeOf } from '../queues.js';
import type { WorkerContext } from './context.js';
import type { RunKind } from './delivery.js';
import type { Settings } from './options.js';
import { PageJobs, type PageKind } from './page-job.js';
import { Readers } from './readers.js';

/** A pair of queues that this worker serves: one of runs, and one of their children. */
export interface Route {
  name: string;
  kind: RunKind;
  processChild: (job: Job) => Promise<void>;
}

export function readersOf(context: WorkerContext, { databases }: Settings): Map<string, Readers> {
  return new Map(
    Object.entries(databases).map(([name, database]) => [name, new Readers(context, name, scopeOf(database))]),
  );
}

/** Each database has a route for extracts and joins, and one for each task. */
export function routesOf(
  context: WorkerContext,
  { tasks = {}, databases: nodes }: Settings,
  databases: Map<string, Readers>,
): Route[] {
  return [...databases].flatMap(([database, readers]) => {
    const paged = (name: string, kind: RunKind & PageKind): Route => {
      const pages = new PageJobs(context, name, readers, kind);
      return { name, kind, processChild: (job) => pages.process(job) };
    };
    return [
      withJoins(paged(routeOf({ database }), extractKind(context, readers)), context, nodes),
      ...Object.entries(tasks).map(([task, given]) =>
        paged(routeOf({ database, task }), mapKind(readers, taskReference(given as Task | URL | string))),
      ),
    ];
  });
}
