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
/** Format version 1 also has jobs for a join's steps, with no page. They are dropped, and the join starts again. */
export const pageJobSchema = runJobSchema.extend({ execution: z.uuid(), page: z.int().min(0).optional() });

const versionSchema = z.object({ version: z.literal(VERSION) });

export function assertKnownVersion({ data }: Job): void {
  parseStored(versionSchema, JSON.stringify(data), 'The job');
}

/** A child of a run's job. Its id makes adding it twice harmless. */
export function childJob(
  parent: NonNullable<JobsOptions['parent']>,
  child: Required<z.output<typeof pageJobSchema>>,
  priority: number,
): { name: string; data: object; opts: JobsOptions } {
  const removal = { removeDependencyOnFailure: true, removeOnComplete: true, removeOnFail: true };
  return {
    name: `${child.runId} page ${child.page}`,
    data: { version: VERSION, ...child },
    opts: { ...RETRIES, ...removal, parent, priority, jobId: `${child.execution}-${child.page}` },
  };
}
