import type { Context } from '@querybasket/join/internal';
import type { Request } from '../request.js';
import type { WorkerContext } from '../worker/context.js';
import type { RunKind } from '../worker/delivery.js';
import type { Route } from '../worker/routes.js';
import { joinKind } from './kind.js';
import { processStep } from './step-job.js';

/** Lets a database's queues carry joins too, so that a worker needs no setting for them. */
export function withJoins(route: Route, context: WorkerContext, nodes: Context['nodes']): Route {
  const join = joinKind(nodes);
  const kindOf = ({ kind }: Request): RunKind => (kind === 'join' ? join : route.kind);
  return {
    name: route.name,
    kind: {
      split: (delivery, request) => kindOf(request).split(delivery, request),
      finish: (delivery, request) => kindOf(request).finish(delivery, request),
      stop: async (delivery, request) => kindOf(request).stop?.(delivery, request),
    },
    processChild: (job) =>
      'step' in (job.data as object) ? processStep(context, route.name, nodes, job) : route.processChild(job),
  };
}
