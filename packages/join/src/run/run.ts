import { QueryBasketError, writeBatches, type Batch, type WriteOptions } from '@querybasket/core/engine';
import type { Context } from '../nodes.js';
import type { JoinPlan, JoinRequest } from '../plan/plan.js';
import { createPlanner, type Planner } from '../plan/planner.js';
import { findMisplacedRow, type MisplacedRow } from './check-placement.js';
import { runMove, type Moved, type Movement } from './move.js';
import { readResult } from './read.js';
import { dropScratch, withinTimeLimit } from './scratch.js';
import { NodeSnapshots } from './snapshot.js';

export interface JoinHooks {
  /** Called before a plan makes any scratch table. */
  onPlan?(plan: JoinPlan): Promise<void>;
  onMovement?: (movement: Movement) => void;
}

/** One join, from its plan to its last row. */
export class JoinRun {
  readonly movements: Movement[] = [];
  private readonly misplaced: MisplacedRow[] = [];

  private constructor(
    private readonly context: Context,
    private readonly planner: Planner,
    /** It is replaced if a table turns out not to be placed as the cluster says. The result's columns stay. */
    public plan: JoinPlan,
    private readonly hooks: JoinHooks,
  ) {}

  static async prepare(outer: Context, request: JoinRequest, hooks: JoinHooks): Promise<JoinRun> {
    const context = { ...outer, consistency: request.consistency };
    const planner = await createPlanner(context, request);
    const plan = await planner.buildPlan({ probe: true });
    plan.warnings.forEach((warning) => context.warn(warning));
    return new JoinRun(context, planner, plan, hooks);
  }

  /** Snapshots end and scratch tables go when the rows end, fail or are left. */
  async *batches(): AsyncGenerator<Batch> {
    for (;;) {
      await this.hooks.onPlan?.(this.plan);
      const misplaced = yield* this.runPlan(this.plan);
      if (!misplaced) return;
      await this.planAround(misplaced);
    }
  }

  async write(options: Omit<WriteOptions, 'source'>): Promise<{ rows: number; bytes: number }> {
    const { result, sql } = this.plan;
    const batches = this.batches();
    try {
      return await writeBatches(result.columns, batches, { ...options, source: { name: 'join', sql } });
    } finally {
      await batches.return(undefined);
    }
  }

  /** Gives no rows if one is misplaced, as the checks come first. */
  private async *runPlan(plan: JoinPlan): AsyncGenerator<Batch, MisplacedRow | undefined> {
    const limit = withinTimeLimit(plan.scratch, this.context.signal);
    const snapshots = new NodeSnapshots(plan);
    const context = { ...this.context, signal: limit.signal, snapshots: snapshots.held };
    try {
      if (context.consistency !== 'page') await snapshots.begin(context);
      const misplaced = await findMisplacedRow(context, plan.checks);
      if (misplaced) return misplaced;
      const done: Moved[] = [];
      while (done.length < plan.moves.length) {
        const moved = await runMove(context, plan, done);
        done.push(moved);
        this.movements.push(...moved.movements);
        moved.movements.forEach((movement) => this.hooks.onMovement?.(movement));
        const later = [...plan.moves.slice(done.length), plan.result].flatMap(({ reads }) => reads);
        await snapshots.release(later.map(({ node }) => node));
      }
      yield* readResult(context, plan, done);
      return undefined;
    } finally {
      limit.abort();
      await snapshots.release();
      await cleanUp(this.context, plan);
    }
  }

  private async planAround(row: MisplacedRow): Promise<void> {
    this.misplaced.push(row);
    const unplaced = this.misplaced.map(({ table }) => table);
    const plan = await this.planner.buildPlan({ probe: true, unplaced }).catch((error: unknown) => {
      if (!(error instanceof QueryBasketError) || !NO_PLAN.includes(error.code)) throw error;
      throw new QueryBasketError('INVALID_INPUT', `${row.message} ${error.message}`, {
        remedy: `Move the row, or correct the placement of ${row.table} in the cluster. Otherwise: ${error.remedy}`,
        cause: error,
      });
    });
    const slower = `${row.message} The join does not rely on that placement, so it moves more rows.`;
    const added = [slower, ...plan.warnings].filter((warning) => !this.plan.warnings.includes(warning));
    added.forEach((warning) => this.context.warn(warning));
    this.plan = { ...plan, warnings: [...this.plan.warnings, ...added] };
  }
}

/** The codes with which the planner says that no plan can run. */
const NO_PLAN: readonly string[] = ['INVALID_OPTION', 'PERMISSION_DENIED', 'UNSUPPORTED'];

export function cleanUp(context: Context, { moves, scratch }: JoinPlan): Promise<void> {
  return dropScratch(
    context,
    moves.flatMap(({ targets }) => targets.map(({ node }) => node)),
    scratch,
  );
}
