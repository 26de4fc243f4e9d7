import type { JoinPlan, Moved } from '@querybasket/join/internal';
import { z } from 'zod';
import type { RunRecord } from '../record.js';
import { parseStored } from '../stored.js';
import { workLost } from '../worker/attempts.js';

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

export interface StepResult {
  moved?: Moved;
  written?: { rows: number; bytes: number };
  warnings: string[];
}

export async function storedJoin(record: RunRecord): Promise<StoredJoin | undefined> {
  const { plan } = await record.read('plan');
  return plan ? (parseStored(storedSchema, plan, "The run's plan") as unknown as StoredJoin) : undefined;
}

/** Of the first `count` steps. Each is known by its position, so a gap must not pass. */
export async function stepResults(record: RunRecord, count: number): Promise<StepResult[]> {
  const results = await record.results();
  if (results.length < count) throw workLost(`Only ${results.length} of ${count} steps of the join reported back.`);
  return results.slice(0, count).map((text) => JSON.parse(text) as StepResult);
}
