import { invalidOption } from '@querybasket/core/engine';
import type { Field } from '../query/expression.js';
import { attempt, Unable, weightiest } from '../query/refusal.js';
import type { JoinStep, JoinStrategy, Move } from './plan.js';
import type { Assumption, Relation } from './relation.js';
import { follow, listWays, type JoinTask, type Way } from './strategies.js';

/** A difference this small is within the cost of making a table, so the order of preference decides. */
const NEGLIGIBLE_BYTES = 64 * 1024;

export interface Choice {
  relation: Relation;
  moves: Move[];
  step: JoinStep;
  assumptions: Assumption[];
}

/** The way that is expected to move the fewest bytes, among those that the nodes can run. */
export function choose(task: JoinTask, widths: ReadonlyMap<Field, number>, asked: JoinStrategy | undefined): Choice {
  const table = task.sides[1].label;
  const ways = listWays(task).filter(({ strategy }) => strategy === (asked ?? strategy));
  const tried = ways.map((way) => attempt(() => ({ way, ...follow(way, task), ...estimateCost(way, task, widths) })));
  const able = tried.filter((outcome) => !(outcome instanceof Unable)) as Exclude<(typeof tried)[number], Unable>[];
  if (able.length === 0) {
    if (tried.length > 0) throw weightiest(tried as Unable[]);
    throw invalidOption(`A ${asked} join of ${table} would not give the right rows.`, "Pass strategy: 'auto'.");
  }
  const usual = able.filter(({ way }) => !way.lastResort);
  const candidates = usual.length > 0 ? usual : able;
  const least = Math.min(...candidates.map(({ bytes }) => bytes));
  const { way, relation, moves, rows, bytes } = candidates.find((each) => each.bytes <= least + NEGLIGIBLE_BYTES)!;

  const comparison = bytes > least ? 'No other way moves much less.' : rows > 0 ? 'No other way moves less.' : '';
  const reason = [`${way.because[0]!.toUpperCase()}${way.because.slice(1)}.`, asked ? 'It was asked for.' : comparison];
  const step = {
    table,
    strategy: way.strategy,
    reason: reason.join(' ').trim(),
    estimatedRows: rows,
    estimatedBytes: Math.round(bytes),
  };
  return { relation, moves, step, assumptions: way.assumptions ?? [] };
}

/** A row that stays on its node is still read and written, so it counts. */
function estimateCost(
  { journeys }: Way,
  { sides, needed }: JoinTask,
  widths: ReadonlyMap<Field, number>,
): { rows: number; bytes: number } {
  const cost = { rows: 0, bytes: 0 };
  journeys.forEach((trip, at) => {
    if (!trip) return;
    const { rows, parts } = sides[at]!;
    const copies = rows * (trip.route ? 1 : trip.to.length);
    const width = needed.reduce((sum, field) => sum + (parts[0]!.stored(field) ? widths.get(field)! : 0), 0);
    cost.rows += copies;
    cost.bytes += copies * Math.max(1, width);
  });
  return cost;
}
