import { isDeepStrictEqual } from 'node:util';
import { hashSpread } from '../layout/placement.js';
import { isOperation, isReference, type Expression, type Field } from '../query/expression.js';
import { describeCollation } from '../query/text.js';
import { isRoutable } from '../query/types.js';
import type { JoinStrategy, Move } from './plan.js';
import {
  assumePlaced,
  filtered,
  joined,
  moved,
  listNames,
  listSites,
  untrimmed,
  type Assumption,
  type Journey,
  type Key,
  type Relation,
  type Room,
} from './relation.js';
import type { Site } from './survey.js';

export interface JoinTask {
  sides: readonly [Relation, Relation];
  on: readonly Expression[];
  outer: boolean;
  /** Conditions on the rows that a left join gives. */
  after: readonly Expression[];
  /** What this join and everything after it reads. */
  needed: readonly Field[];
  /** How many moves come before it. */
  movesSoFar: number;
  room: Room;
}

/** One way to bring the rows that match together. */
export interface Way {
  strategy: JoinStrategy;
  because: string;
  /** By side. A side that stays has none. */
  journeys: [Trip | undefined, Trip | undefined];
  assumptions?: Assumption[];
  /** It uses one node alone, so it is for when nothing else can run. */
  lastResort?: boolean;
}

type Trip = Pick<Journey, 'to' | 'route'>;

/** Two fields that must be equal, the left side's first. */
interface Pair {
  fields: [Field, Field];
  /** Why equal values might not land together, as a clause. */
  obstacle?: string;
}

const SIDES = [0, 1] as const;

/** Every way that gives the right rows, in the order that they are preferred. */
export function listWays(task: JoinTask): Way[] {
  const { sides, outer, room } = task;
  const pairs = findEquatedPairs(task);
  const routable = pairs.filter(({ obstacle }) => !obstacle);
  const sites = sides.map(listSites) as [Site[], Site[]];
  const labels = (fields: readonly Field[]): string => fields.map(({ label }) => label).join(', ');
  const ways: Way[] = [];
  const repartitions: Way[] = [];
  const broadcasts: Way[] = [];
  const moving = (side: 0 | 1, trip: Trip): Way['journeys'] => (side === 0 ? [trip, undefined] : [undefined, trip]);

  if (sites[0].length === sites[1].length && sites[0].every((site) => sites[1].includes(site))) {
    const shared = sides[0].keys.find((key) => sides[1].keys.some((other) => areEquated(key, other, routable)));
    const because = shared
      ? `both sides are placed alike on ${labels(shared.fields)}, which the join equates`
      : `both sides are on ${listNames(sites[0])} alone`;
    const keys = shared ? [shared, sides[1].keys.find((other) => areEquated(shared, other, routable))!] : [];
    const assumptions = sites[0].length === 1 ? [] : keys.flatMap((key) => assumePlaced(key));
    if (shared || sites[0].length === 1)
      ways.push({ strategy: 'collocated', because, journeys: [undefined, undefined], assumptions });
  }

  for (const side of SIDES) {
    const staying = side === 0 ? 1 : 0;
    for (const placed of sides[staying].keys) {
      const { fields: key, spread, declaredBy } = placed;
      // The shards of a range of text were filled by a collation that is not known here.
      if (spread.by === 'range' && key[0]!.type === 'text') continue;
      const fields = key.map(
        (field) => routable.find((pair) => untrimmed(pair.fields[staying]) === field)?.fields[side],
      );
      if (fields.includes(undefined)) continue;
      const route = { fields: fields as Field[], spread, preserved: outer && side === 0, declaredBy };
      const because = `the join covers the key ${labels(key)}, so each row of ${sides[side].label} goes to the node that owns its value`;
      const journeys = moving(side, { to: sites[staying], route });
      ways.push({ strategy: 'directed', because, journeys, assumptions: assumePlaced(placed, !route.preserved) });
    }
  }

  const open = room.sites.filter(({ name }) => !room.refusals.has(name));
  const both = (to: readonly Site[], by: readonly Pair[]): Way['journeys'] => {
    const spread = hashSpread(to.map(({ name }) => name));
    const route = (side: 0 | 1): Trip['route'] =>
      by.length > 0
        ? { fields: by.map(({ fields }) => fields[side]), spread, preserved: outer && side === 0 }
        : undefined;
    return [
      { to, route: route(0) },
      { to, route: route(1) },
    ];
  };
  if (routable.length > 0 && open.length > 0) {
    const byEngine = [...new Set(open.map(({ dialect }) => dialect))].map((own) =>
      open.filter(({ dialect }) => dialect === own),
    );
    for (const to of [open, ...byEngine]) {
      const because = `both sides are hashed on ${labels(routable.map(({ fields }) => fields[0]))} over ${listNames(to)}`;
      repartitions.push({ strategy: 'repartitioned', because, journeys: both(to, routable) });
    }
  }

  const obstacle = routable.length > 0 ? '' : `${pairs[0]?.obstacle ?? 'no columns are equated'}, so `;
  for (const side of [1, 0] as const) {
    const to = sites[side === 0 ? 1 : 0];
    // Each node would keep its own copy of a left row that it cannot match.
    if (outer && side === 0 && to.length > 1) continue;
    broadcasts.push({
      strategy: 'broadcast',
      because: `${obstacle}${sides[side].label} is copied to ${listNames(to)}`,
      journeys: moving(side, { to }),
    });
  }

  // A copy to one node moves one side once, which moving both cannot beat.
  const single = broadcasts.filter(({ journeys }) => journeys.some((trip) => trip?.to.length === 1));
  ways.push(...new Set([...single, ...repartitions, ...broadcasts]));

  for (const site of open) {
    const because = `${obstacle}both sides go to ${site.name}, as no other way can run`;
    ways.push({ strategy: 'repartitioned', because, journeys: both([site], []), lastResort: true });
  }
  return ways;
}

/** Throws Unable where a node cannot do its part. */
export function follow(way: Way, task: JoinTask): { relation: Relation; moves: Move[] } {
  const { on, outer, needed, movesSoFar, room } = task;
  const pairs = findEquatedPairs(task);
  const moves: Move[] = [];
  const [left, right] = SIDES.map((side) => {
    const trip = way.journeys[side];
    if (!trip) return task.sides[side];
    // One index serves a join, and a left join looks rows up on its right.
    const indexed = side === 1 || (!way.journeys[1] && !outer);
    const index = indexed ? pairs.map(({ fields }) => fields[side]) : [];
    const { relation, move } = moved(
      task.sides[side],
      { ...trip, number: movesSoFar + moves.length, fields: needed, index },
      room,
    );
    moves.push(move);
    return relation;
  }) as [Relation, Relation];

  const equated = new Set(pairs.flatMap(({ fields }) => fields.map(untrimmed)));
  // The right side of a left join is NULL wherever nothing matched, so its key no longer says where a row is.
  const keys = outer
    ? left.keys
    : [...left.keys, ...right.keys].map((key) => ({
        ...key,
        coversNull: key.coversNull || key.fields.every((field) => equated.has(field)),
      }));
  const rows = pairs.length > 0 ? Math.max(left.rows, right.rows) : left.rows * Math.max(1, right.rows);
  const relation = { label: `${left.label} with ${right.label}`, parts: joined(left, right, on, outer), keys, rows };
  return { relation: filtered(relation, task.after), moves };
}

function findEquatedPairs({ sides, on }: JoinTask): Pair[] {
  const isLeft = (field: Field): boolean => sides[0].parts[0]!.stored(field) !== undefined;
  return on.flatMap((condition): Pair[] => {
    if (condition.op !== '=' || !isOperation(condition)) return [];
    const [first, second] = condition.args.filter(isReference).map(({ field }) => field);
    if (!first || !second || isLeft(first) === isLeft(second)) return [];
    const loose = [first, second].find(({ text }) => text?.equality === 'loose');
    const odd = [first, second].find(({ type }) => !isRoutable(type));
    const obstacle = loose
      ? `${loose.label} compares by ${describeCollation(loose.text!.collation!)}, which no hash can follow`
      : odd && `${odd.label} is ${odd.type}, which engines compare differently`;
    return [{ fields: isLeft(first) ? [first, second] : [second, first], obstacle }];
  });
}

function areEquated(left: Key, right: Key, pairs: readonly Pair[]): boolean {
  const equated = (field: Field, at: number): boolean =>
    pairs.some(({ fields }) => untrimmed(fields[0]) === field && untrimmed(fields[1]) === right.fields[at]);
  return (
    left.fields.length === right.fields.length &&
    left.fields.every(equated) &&
    isDeepStrictEqual(left.spread, right.spread)
  );
}
