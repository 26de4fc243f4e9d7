import type { Context, JoinPlan } from '@querybasket/join/internal';
import { z } from 'zod';
import { RETRIES } from '../queues.js';
import type { RunRecord } from '../record.js';
import { parseStored, runIdSchema, VERSION } from '../request.js';
import type { WorkerContext } from '../worker/context.js';

/** A step is one of the plan's moves, or after them the writing of the result. */
export const stepJobSchema = z.object({
  version: z.literal(VERSION),
  runId: runIdSchema,
  execution: z.uuid(),
  step: z.int().min(0),
});

export type Step = Omit<z.output<typeof stepJobSchema>, 'version'>;

/** Words that go into CREATE TABLE. A plan's other SQL runs read-only. */
const declared = z.string().regex(/^[^;'\0]*$/);
const like = z.looseObject({ native: declared, collation: z.looseObject({ name: declared }).optional() });
const column = z.looseObject({ type: z.string().regex(/^[\w(,)<>]+$/), like: like.optional() });
const target = z.looseObject({ columns: z.array(column) });
const storedSchema = z.object({
  overwrite: z.boolean(),
  plan: z.looseObject({
    version: z.literal(1),
    scratch: z.string().regex(/^qb_tmp_\w{14,15}$/),
    moves: z.array(z.looseObject({ targets: z.array(target) })),
  }),
});

export interface StoredJoin {
  plan: JoinPlan;
  overwrite: boolean;
}

export async function storedJoin(record: RunRecord): Promise<StoredJoin | undefined> {
  const { plan } = await record.read('plan');
  return plan ? (parseStored(storedSchema, plan, "The run's plan") as unknown as StoredJoin) : undefined;
}

/** As a child of the run's job. Harmless where it is there already. */
export async function addStep(
  { queues }: WorkerContext,
  route: string,
  parent: { id: string; queue: string },
  step: Step,
): Promise<void> {
  await queues.get('pages', route).add(
    `${step.runId} step ${step.step}`,
    { version: VERSION, ...step },
    {
      ...RETRIES,
      parent,
      removeDependencyOnFailure: true,
      removeOnComplete: true,
      removeOnFail: true,
      jobId: `${step.execution}-${step.step}`,
    },
  );
}

/** For cleaning up, where a warning has only the log to go to. */
export function loggedContext({ monitor, leaving }: WorkerContext, nodes: Context['nodes'], runId: string): Context {
  return { nodes, signal: leaving, warn: (message) => monitor.log('warn', 'join.warning', { runId, message }) };
}
