import { randomUUID } from 'node:crypto';
import { assertVacant, readManifest, stopOutput, type ExtractSummary } from '@querybasket/core/internal';
import type { JoinSummary } from '@querybasket/join';
import { cleanUp, explanationOf, planJoin, type Context } from '@querybasket/join/internal';
import { childJob } from '../jobs.js';
import { assertWithin, QUEUE_LIMITS } from '../limits.js';
import type { RequestOf } from '../request.js';
import type { Delivery, RunKind } from '../worker/delivery.js';
import { outputOf } from '../worker/output.js';
import { loggedContext } from './context.js';
import { stepResults, storedJoin, type StoredJoin } from './stored.js';

/** A join that is split again starts over, with scratch tables of its own. */
export function joinKind(nodes: Context['nodes']): RunKind<RequestOf<'join'>> {
  async function dropScratch({ context, record }: Delivery): Promise<void> {
    const stored = await storedJoin(record);
    if (stored) await cleanUp(loggedContext(context, nodes, record.runId), stored.plan);
  }

  return {
    async split(delivery, request) {
      const { context, route, job, record, signal } = delivery;
      const { runId } = record;
      await dropScratch(delivery);
      const overwrite = request.overwrite === true;
      const { destination } = await outputOf(request, context.roots);
      if (!overwrite && !(await record.read('output')).output) await assertVacant(destination);
      const plan = await planJoin({ ...loggedContext(context, nodes, runId), signal }, request.join, true);
      const text = JSON.stringify({ plan, overwrite } satisfies StoredJoin);
      assertWithin(text, QUEUE_LIMITS.planBytes, 'The plan of the join', 'Move part of the query into a view.');
      const execution = randomUUID();
      const counts = { pages: String(plan.moves.length + 1), pagesDone: '0', rows: '0', resultBytes: '0' };
      await delivery.update(
        { ...counts, execution, plan: text, warnings: JSON.stringify(plan.warnings) },
        { forgetPages: true },
      );
      const parent = { id: job.id!, queue: job.queueQualifiedName };
      await context.queues.addChildren(route, [childJob(parent, { runId, execution, step: 0 })]);
      return undefined;
    },

    async finish(delivery): Promise<ExtractSummary & JoinSummary> {
      const { plan } = (await storedJoin(delivery.record))!;
      const results = await stepResults(delivery.record, plan.moves.length + 1);
      await dropScratch(delivery);
      return {
        ...explanationOf(plan),
        ...results.at(-1)!.written!,
        warnings: [...plan.warnings, ...results.flatMap(({ warnings }) => warnings)],
        movements: results.flatMap(({ moved }) => moved?.movements ?? []),
        pages: results.length,
        resumedPages: 0,
        strategy: 'stream',
        reason: `It is the result of a join (${plan.joins.map(({ strategy }) => strategy).join(', ') || 'one table'}).`,
        consistency: 'page',
        consistencyReason: 'Each node was read at its own instant.',
      };
    },

    async stop(delivery, request) {
      await dropScratch(delivery);
      if (!(await delivery.record.read('output')).output) return;
      const { destination } = await outputOf(request, delivery.context.roots);
      const manifest = await readManifest(destination);
      if (manifest?.complete === false && manifest.basket.query.sql === request.join.sql) {
        await stopOutput(delivery.fence(destination), manifest);
      }
    },
  };
}
