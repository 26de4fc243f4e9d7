import { randomUUID } from 'node:crypto';
import { assertVacant, discardUnfinished, type ExtractSummary } from '@querybasket/core/engine';
import type { JoinSummary } from '@querybasket/join';
import { cleanUp, explanationOf, type Context } from '@querybasket/join/internal';
import { childJob } from '../jobs.js';
import type { RequestOf } from '../request.js';
import type { Delivery, RunKind } from '../worker/delivery.js';
import { resolveOutput } from '../worker/output.js';
import { loggedContext } from './context.js';
import { stepResults, storedJoin, type StoredJoin } from './stored.js';

/** A join that is split again starts over, with scratch tables of its own. */
export function joinKind(nodes: Context['nodes']): RunKind<RequestOf<'join'>> {
  async function dropScratch({ context, record }: Delivery): Promise<void> {
    const stored = await storedJoin(record);
    if (stored?.plan) await cleanUp(loggedContext(context, nodes, record.runId), stored.plan);
  }

  return {
    async split(delivery, request) {
      const { context, route, job, record } = delivery;
      const { runId } = record;
      await dropScratch(delivery);
      const overwrite = request.overwrite === true;
      const { destination } = await resolveOutput(request, context.roots);
      if (!overwrite && !(await record.read('output')).output) await assertVacant(destination);
      const execution = randomUUID();
      const counts = { pages: '1', pagesDone: '0', rows: '0', resultBytes: '0' };
      const plan = JSON.stringify({ overwrite } satisfies StoredJoin);
      await delivery.update({ ...counts, execution, plan, warnings: '[]' }, { forgetPages: true });
      const parent = { id: job.id!, queue: job.queueQualifiedName };
      await context.queues.addChildren(route, [childJob(parent, { runId, execution, step: 0 })]);
      return undefined;
    },

    async finish(delivery, request): Promise<ExtractSummary & JoinSummary> {
      const results = await stepResults(delivery.record);
      const plan = (await storedJoin(delivery.record))!.plan!;
      await dropScratch(delivery);
      return {
        ...explanationOf(plan),
        ...results.at(-1)!.written!,
        warnings: [...new Set([...plan.warnings, ...results.flatMap(({ warnings }) => warnings)])],
        movements: results.flatMap(({ moved }) => moved?.movements ?? []),
        pages: results.length,
        resumedPages: 0,
        strategy: 'stream',
        reason: `It is the result of a join (${plan.joins.map(({ strategy }) => strategy).join(', ') || 'one table'}).`,
        consistency: 'page',
        consistencyReason:
          request.join.consistency === 'page' || !results.at(-1)!.moved
            ? 'Each statement saw its own snapshot.'
            : 'Each node was read in one snapshot of its own.',
      };
    },

    async stop(delivery, request) {
      await dropScratch(delivery);
      if (!(await delivery.record.read('output')).output) return;
      const { destination } = await resolveOutput(request, delivery.context.roots);
      await discardUnfinished(delivery.fence(destination), request.join.sql);
    },
  };
}
