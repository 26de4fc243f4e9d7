import { columnsSchema, heldConsistencySchema, planSchema } from '@querybasket/core/engine';
import { z } from 'zod';
import type { RunRecord } from '../record.js';
import { parseStored } from '../stored.js';
import { workLost } from './attempts.js';

const executionSchema = z.object({
  plan: planSchema,
  columns: columnsSchema,
  held: heldConsistencySchema,
  readAt: z.string().optional(),
  /** The `runId` in an extract's manifest. */
  outputId: z.uuid().optional(),
  resumedPages: z.int(),
});

/** What a run's page jobs share. A run has a new one each time it is split. */
export type Execution = z.output<typeof executionSchema>;

export function parseExecution(text: string): Execution {
  return parseStored(executionSchema, text, "The run's plan");
}

export async function lastExecution(record: RunRecord): Promise<Execution | undefined> {
  const { plan } = await record.read('plan');
  return plan ? parseExecution(plan) : undefined;
}

/** The execution that has just ended, provided that none of its jobs was removed from the queue. */
export async function finishedExecution(record: RunRecord): Promise<Execution> {
  const { pages, pagesDone, plan } = await record.read('pages', 'pagesDone', 'plan');
  if (pagesDone === pages) return parseExecution(plan);
  throw workLost(`Only ${pagesDone} of ${pages} page jobs returned a result.`);
}
