import type { BoundQuery, SortTerm } from '../query/bind.js';
import type { Operators } from '../query/operators.js';
import { firstAble } from '../query/refusal.js';
import { assumeGroupsTogether, fieldsAfter, grouped, partlyGrouped, type Ending } from './grouping.js';
import type { JoinPlan, Move } from './plan.js';
import {
  filtered,
  moved,
  createRenderer,
  selectFrom,
  listSites,
  type Assumption,
  type Journey,
  type Part,
  type Relation,
  type Room,
} from './relation.js';
import { assertComputes } from './render.js';
import type { Site } from './survey.js';

export interface MergeTask {
  relation: Relation;
  query: BoundQuery;
  operators: Operators;
  movesSoFar: number;
  room: Room;
}

type Merged = Pick<JoinPlan, 'moves' | 'result' | 'merge'> & { assumptions?: Assumption[] };

interface Stage {
  relation: Relation;
  ending: Ending;
}

/** Turns the joined rows into the result, doing as much as possible on their own nodes. One node's scratch table does the rest. */
export function merge({ relation, query, operators, movesSoFar, room }: MergeTask): Merged {
  const { groups, order, offset, limit } = query;
  // Across engines NULL sorts after every value. On one engine it sorts as it does there, whichever node merges.
  const nullsLow = operators.oneEngine && room.sites[0]!.syntax.nullsSortLow;
  const start: Stage = { relation, ending: query };

  const group = (stage: Stage): Stage => {
    if (!stage.ending.groups) return stage;
    const { relation, ending } = grouped(stage.relation, stage.ending, operators);
    return { relation: filtered(relation, ending.having), ending: { ...ending, having: [] } };
  };
  const firstRows =
    (terms: readonly SortTerm[]): NonNullable<Journey['finish']> =>
    (select, part, outputs) => {
      if (terms.length > 0 || limit !== undefined) assertComputes(part.site);
      const sorted =
        terms.length > 0
          ? `${select} ORDER BY ${terms.map((term) => sortSql(part, term, operators, nullsLow)).join(', ')}`
          : select;
      return limit === undefined
        ? sorted
        : part.site.syntax.slice(sorted, { offset: 0, limit: offset + limit }, outputs);
    };
  const deliver = ({ relation, ending }: Stage, moves: Move[], merge: string): Merged => {
    const reads = relation.parts.map((part) => {
      const list = ending.outputs.map(({ expression }) => createRenderer(part).shown(expression));
      const sql = firstRows(ending.order)(
        selectFrom(part, list),
        part,
        list.map((_, at) => `c${at}`),
      );
      return { node: part.site.name, sql, split: false, readsTables: part.readsTables, estimatedRows: relation.rows };
    });
    const columns = query.outputs.map(({ name, expression }) => ({ name, type: expression.type }));
    return { moves, merge, result: { reads, columns, offset, limit } };
  };
  const gather = (stage: Stage, site: Site, merge: string, finish?: Journey['finish']): Merged => {
    const journey = { number: movesSoFar, fields: fieldsAfter(stage.ending), to: [site], finish };
    const { relation, move } = moved(stage.relation, journey, room);
    return deliver(group({ relation, ending: stage.ending }), [move], merge);
  };

  const own = listSites(relation);
  const sites = [...own, ...room.sites.filter((site) => !own.includes(site))];
  const assumptions = groups ? assumeGroupsTogether(relation, groups) : [];
  const oneStep = assumptions !== undefined;
  const grouping = groups ? 'Groups are finished on their own nodes, in one step. ' : '';
  const ways: (() => Merged)[] = [];
  if (oneStep && (own.length === 1 || order.length === 0)) {
    ways.push(() => ({
      ...deliver(group(start), [], `${grouping}Each node's rows go straight to the result.`),
      assumptions,
    }));
  }
  for (const site of sites) {
    ways.push(() => {
      if (!oneStep) {
        const merge = `Groups take two steps: partial on each node, then final on ${site.name}.`;
        return gather(partlyGrouped(relation, query, operators), site, merge);
      }
      const stage = group(start);
      const rows = limit === undefined ? 'The rows are' : "Each node's first rows are";
      const finish = limit === undefined ? undefined : firstRows(stage.ending.order);
      return { ...gather(stage, site, `${grouping}${rows} merged on ${site.name}.`, finish), assumptions };
    });
  }
  for (const site of sites) {
    ways.push(() => gather(start, site, `All rows go to ${site.name}, as not every node can finish them exactly.`));
  }
  return firstAble(ways);
}

function sortSql(
  part: Part,
  { expression, descending, nullsFirst }: SortTerm,
  operators: Operators,
  nullsLow: boolean,
): string {
  const renderer = createRenderer(part);
  const { args, under } = operators.comparable([expression], 'sort');
  const term = `${renderer.operands(args, under)[0]}${descending ? ' DESC' : ''}`;
  const firstHere = !part.site.syntax.nullsAlwaysLast && part.site.syntax.nullsSortLow !== descending;
  const first = nullsFirst ?? nullsLow !== descending;
  if (first === firstHere) return term;
  return `CASE WHEN ${renderer.shown(expression)} IS NULL THEN 1 ELSE 0 END${first ? ' DESC' : ''}, ${term}`;
}
