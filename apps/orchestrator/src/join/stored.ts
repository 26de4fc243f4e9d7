import type { JoinPlan, Movement } from '@querybasket/join/internal';
import { z } from 'zod';
import type { RunRecord } from '../record.js';
import { parseStored } from '../stored.js';
import { workLost } from '../worker/attempts.js';

const storedSchema = z.object({
  overwrite: z.boolean(),
  plan: z
    .looseObject({
      version: z.literal(1),
      scratch: z.string().regex(/^qb_tmp_\w{14,15}$/),
      moves: z.array(z.looseObject({ targets: z.array(z.looseObject({ node: z.string() })) })),
    })
    .optional(),
});

export interface StoredJoin {
  /** That of the latest attempt, for the summary and for dropping its scratch tables. Its SQL is never run. */
  plan?: JoinPlan;
  overwrite: boolean;
}

export interface StepResult {
  moved?: { movements: Movement[] };
  written?: { rows: number; bytes: number };
  warnings: string[];
}

export async function storedJoin(record: RunRecord): Promise<StoredJoin | undefined> {
  const { plan } = await record.read('plan');
  return plan ? (parseStored(storedSchema, plan, "The run's plan") as unknown as StoredJoin) : undefined;
}

/** The results of the steps that made the output. A stored run may have one for each move, and then one that wrote. */
export async function stepResults(record: RunRecord): Promise<StepResult[]> {
  const results = (await record.results()).map((text) => JSON.parse(text) as StepResult);
  const last = results.at(-1);
  if (!last?.written) throw workLost('The join did not report back.');
  return last.moved ? [last] : results;
}
