import { writeBatches, type Batch, type WriteOptions } from '@querybasket/core/internal';
import type { Context } from '../nodes.js';
import type { JoinPlan } from '../plan/plan.js';
import { runMove, type Moved, type Movement } from './move.js';
import { readResult } from './read.js';
import { dropScratch, withinTimeLimit } from './scratch.js';

/** Runs a whole plan in this process. Its scratch tables go when the rows end, fail or are left. */
export async function* runPlan(
  outer: Context,
  plan: JoinPlan,
  onMovement?: (movement: Movement) => void,
): AsyncGenerator<Batch> {
  const limit = withinTimeLimit(plan.scratch, outer.signal);
  const context = { ...outer, signal: limit.signal };
  try {
    const done: Moved[] = [];
    while (done.length < plan.moves.length) {
      done.push(await runMove(context, plan, done));
      done.at(-1)!.movements.forEach((movement) => onMovement?.(movement));
    }
    yield* readResult(context, plan, done);
  } finally {
    limit.abort();
    await cleanUp(outer, plan);
  }
}

export function cleanUp(context: Context, { moves, scratch }: JoinPlan): Promise<void> {
  return dropScratch(
    context,
    moves.flatMap(({ targets }) => targets.map(({ node }) => node)),
    scratch,
  );
}

export async function writeResult(
  { result, sql }: JoinPlan,
  batches: AsyncGenerator<Batch>,
  options: Omit<WriteOptions, 'source'>,
): Promise<{ rows: number; bytes: number }> {
  try {
    return await writeBatches(result.columns, batches, { ...options, source: { name: 'join', sql } });
  } finally {
    await batches.return(undefined);
  }
}
