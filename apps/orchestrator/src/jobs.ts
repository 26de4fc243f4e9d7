import { RETRY } from '@querybasket/core/engine';
import type { Job, JobsOptions } from 'bullmq';
import { z } from 'zod';
import { runIdSchema } from './request.js';
import { parseStored, VERSION } from './stored.js';

export const RETRIES = {
  attempts: RETRY.attempts,
  backoff: { type: 'exponential', delay: RETRY.firstDelayMs },
} satisfies JobsOptions;

/** Jobs only point into a run's record. Every version has these fields, so that any worker can tell the run of a fault. */
export const runJobSchema = z.object({ runId: runIdSchema });
const childSchema = runJobSchema.extend({ execution: z.uuid() });
export const pageJobSchema = childSchema.extend({ page: z.int().min(0) });
/** A step is one of a join's moves, or after them the writing of the result. */
export const stepJobSchema = childSchema.extend({ step: z.int().min(0) });

export type Step = z.output<typeof stepJobSchema>;

const versionSchema = z.object({ version: z.literal(VERSION) });

export function assertKnownVersion({ data }: Job): void {
  parseStored(versionSchema, JSON.stringify(data), 'The job');
}

/** A child of a run's job. Its id makes adding it twice harmless. */
export function childJob(
  parent: NonNullable<JobsOptions['parent']>,
  child: z.output<typeof pageJobSchema> | Step,
  priority?: number,
): { name: string; data: object; opts: JobsOptions } {
  const [what, index] = 'page' in child ? ['page', child.page] : ['step', child.step];
  const removal = { removeDependencyOnFailure: true, removeOnComplete: true, removeOnFail: true };
  return {
    name: `${child.runId} ${what} ${index}`,
    data: { version: VERSION, ...child },
    opts: { ...RETRIES, ...removal, parent, priority, jobId: `${child.execution}-${index}` },
  };
}
