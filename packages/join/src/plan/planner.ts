import { getScope } from '@querybasket/core/engine';
import { findEngine } from '../engines.js';
import { mergeAliases } from '../layout/aliases.js';
import { normalisePlacement } from '../layout/placement.js';
import { together, type Context } from '../nodes.js';
import { bind, type BoundQuery } from '../query/bind.js';
import { collectFields, type Expression, type Field } from '../query/expression.js';
import { Operators } from '../query/operators.js';
import { parseQuery } from '../query/parse.js';
import { attempt, Unable } from '../query/refusal.js';
import { isRoutable } from '../query/types.js';
import { newScratchPrefix, writeRefusal } from '../run/scratch.js';
import { choose } from './choose.js';
import { estimate } from './estimate.js';
import { listExpressions } from './grouping.js';
import { merge } from './merge.js';
import { buildPlacementCheck } from './placement-check.js';
import type { JoinPlan, JoinRequest, JoinStep, JoinStrategy, Move, Source } from './plan.js';
import {
  filtered,
  renderFrom,
  tableRelation,
  type Assumption,
  type Key,
  type Relation,
  type Room,
} from './relation.js';
import { surveySite, surveyTables, type Site, type SurveyedTable } from './survey.js';

/** The query, and what is known of its tables. */
interface Facts {
  query: BoundQuery;
  operators: Operators;
  /** Each with the conditions that concern it alone. */
  relations: Relation[];
  widths: Map<Field, number>;
  strategy?: JoinStrategy;
}

type Arrangement = Pick<JoinPlan, 'joins' | 'moves' | 'result' | 'merge'> & { assumptions: Assumption[] };

export interface PlanOptions {
  /** Try making a table on each node that the plan would write to, and plan around those that refuse. */
  probe: boolean;
  /** Tables that are not placed as the cluster says. */
  unplaced?: readonly string[];
}

export interface Planner {
  /** Each plan has scratch tables of its own. */
  buildPlan(options: PlanOptions): Promise<JoinPlan>;
}

/** Parses the query, and describes and samples its tables. */
export async function createPlanner(context: Context, request: JoinRequest): Promise<Planner> {
  const { sql, strategy, exactText } = request;
  const layout = mergeAliases(request.layout, context.nodes);
  const warnings = new Set<string>();
  const parsed = await parseQuery(sql);
  const warn = (text: string): void => void warnings.add(text);
  const tables = await surveyTables(context, layout, parsed.from, { exactText, warn });
  const sites = [...new Set(tables.flatMap(({ shards }) => shards.map(({ site }) => site)))];
  const operators = new Operators(new Map(sites.map(({ dialect, engine }) => [dialect, engine])), warn);
  const facts = { ...(await gatherFacts(context, tables, bind(parsed, tables, operators))), operators, strategy };

  const refusals = new Map(layout.readOnly?.map((node) => [node, 'the cluster marks it read-only']));
  for (const [node, database] of Object.entries(context.nodes)) {
    if (findEngine(database).sourceOnly) refusals.set(node, `a join only reads from ${database.dialect}`);
    if (getScope(database).snapshot) refusals.set(node, 'a snapshot from withSnapshot would not see the table');
  }

  async function buildPlan({ probe, unplaced = [] }: PlanOptions): Promise<JoinPlan> {
    const scratch = newScratchPrefix();
    const relations = facts.relations.map((relation, at) =>
      unplaced.includes(tables[at]!.layout.name) ? { ...relation, keys: [] } : relation,
    );
    const options = { probe, scratch, sites, refusals, warn };
    const { assumptions, ...steps } = await arrangeOnWritable(context, { ...facts, relations }, options);
    const checks = tables.flatMap((table, at) => {
      const own = assumptions.filter((assumption) => assumption.table === at);
      return own.length > 0 ? [buildPlacementCheck(table, relations[at]!, own)] : [];
    });
    const sources = tables.flatMap((table, at) => listSources(table, relations[at]!));
    return { version: 1, sql, scratch, sources, checks, ...steps, warnings: [...warnings] };
  }
  return { buildPlan };
}

function listSources({ shards }: SurveyedTable, { parts }: Relation): Source[] {
  return shards.map(({ site, name, version }, at) => ({
    node: site.name,
    table: name,
    sql: `SELECT * ${renderFrom(parts[at]!)}`,
    sharded: shards.length > 1,
    version,
  }));
}

/** `sites` and `refusals` grow as nodes are tried. */
interface Search {
  probe: boolean;
  scratch: string;
  sites: Site[];
  refusals: Map<string, string>;
  warn: (text: string) => void;
}

async function arrangeOnWritable(context: Context, facts: Facts, search: Search): Promise<Arrangement> {
  const { probe, scratch, sites, refusals, warn } = search;
  const probed = new Set<string>();
  for (;;) {
    let plan: Arrangement;
    try {
      plan = arrange(facts, { sites, refusals });
    } catch (error) {
      const spare = error instanceof Unable ? await spareSite(context, sites, refusals) : undefined;
      if (!spare) throw error;
      sites.push(spare);
      continue;
    }
    const targets = new Set(plan.moves.flatMap((move) => move.targets.map(({ node }) => node)));
    const untried = [...targets].filter((node) => probe && !probed.has(node));
    const answers = await together(context, untried, (node, context) => writeRefusal(context, node, scratch));
    for (const [at, node] of untried.entries()) {
      probed.add(node);
      const refusal = answers[at];
      if (refusal === undefined) continue;
      refusals.set(node, refusal);
      warn(`${node} is only read, as ${refusal}.`);
    }
    if (![...targets].some((node) => refusals.has(node))) return plan;
  }
}

/** A node that holds none of the query's tables, for when those that do cannot run it. */
async function spareSite(
  context: Context,
  sites: readonly Site[],
  refusals: Room['refusals'],
): Promise<Site | undefined> {
  const node = Object.keys(context.nodes).find(
    (node) => !refusals.has(node) && !sites.some(({ name }) => context.nodes[name] === context.nodes[node]),
  );
  return node === undefined ? undefined : surveySite(context, node);
}

async function gatherFacts(
  context: Context,
  tables: readonly SurveyedTable[],
  whole: BoundQuery,
): Promise<Omit<Facts, 'operators'>> {
  const isAbout = (table: number) => (condition: Expression) => {
    const about = listTables(condition);
    return about.length === 0 ? table === 0 : about.every((each) => each === table);
  };
  const unfiltered = tables.map((table) => tableRelation(table, listKeys(table)));
  // What a table's own nodes cannot test is left for the join, on a node that can.
  const runsOn = (table: number) => (condition: Expression) =>
    tables.length === 1 || !(attempt(() => filtered(unfiltered[table]!, [condition])) instanceof Unable);
  // WHERE sees the NULLs that a left join adds, so only the ON of that join may filter its table beforehand.
  const own = tables.map((_, at) => (whole.leftJoins[at] ?? whole.conditions).filter(isAbout(at)).filter(runsOn(at)));
  const remains = (condition: Expression): boolean => !own.flat().includes(condition);
  const query = {
    ...whole,
    conditions: whole.conditions.filter(remains),
    leftJoins: whole.leftJoins.map((on) => on?.filter(remains)),
  };
  const used = collectFields([
    ...query.conditions,
    ...query.leftJoins.flatMap((on) => on ?? []),
    ...listExpressions(query),
  ]);

  const relations = unfiltered.map((relation, at) => filtered(relation, own[at]!));
  const widths = new Map<Field, number>();
  for (const [at, relation] of tables.length > 1 ? relations.entries() : []) {
    const found = await estimate(
      context,
      relation,
      used.filter(({ table }) => table === at),
    );
    relation.rows = found.rows;
    found.widths.forEach((width, field) => widths.set(field, width));
  }
  return { query, relations, widths };
}

function listKeys(table: SurveyedTable): Key[] {
  const fields = table.keyColumns().map((column) => table.field(column));
  if (fields.length === 0 || !fields.every(({ type }) => isRoutable(type))) return [];
  const spread = normalisePlacement(table.layout, fields[0]!.type);
  const declaredBy = table.shards.length > 1 ? table.place : undefined;
  return [{ fields, spread, coversNull: spread.by === 'hash', declaredBy }];
}

/** Joins one table at a time, and then merges. */
function arrange({ query, operators, relations, widths, strategy }: Facts, room: Room): Arrangement {
  const joins: JoinStep[] = [];
  const moves: Move[] = [];
  const assumptions: Assumption[] = [];
  const done = new Set([0]);
  let relation = relations[0]!;
  let waiting = query.conditions;
  while (done.size < relations.length) {
    const table = nextTable(query, waiting, done);
    const later = query.leftJoins.flatMap((on, at) => (done.has(at) ? [] : (on ?? [])));
    const needed = collectFields([...waiting, ...later, ...listExpressions(query)]);
    done.add(table);
    const ready = waiting.filter((condition) => listTables(condition).every((each) => done.has(each)));
    waiting = waiting.filter((condition) => !ready.includes(condition));
    const leftOn = query.leftJoins[table];
    const sides = [relation, relations[table]!] as const;
    const task = {
      sides,
      on: leftOn ?? ready,
      after: leftOn ? ready : [],
      outer: leftOn !== undefined,
      needed,
      movesSoFar: moves.length,
      room,
    };
    const choice = choose(task, widths, strategy);
    relation = choice.relation;
    joins.push(choice.step);
    moves.push(...choice.moves);
    assumptions.push(...choice.assumptions);
  }
  const merged = merge({ relation, query, operators, movesSoFar: moves.length, room });
  assumptions.push(...(merged.assumptions ?? []));
  return { ...merged, joins, moves: [...moves, ...merged.moves], assumptions };
}

/** The order of FROM, except that an inner table which is equated with those joined goes ahead of one that is not. */
function nextTable({ leftJoins }: BoundQuery, waiting: readonly Expression[], done: ReadonlySet<number>): number {
  const left = [...leftJoins.keys()].filter((table) => !done.has(table));
  const outer = left.findIndex((table) => leftJoins[table]);
  const links = waiting.filter(({ op }) => op === '=').map(listTables);
  const isLinked = (table: number): boolean =>
    links.some((about) => about.includes(table) && about.every((each) => each === table || done.has(each)));
  return (outer < 0 ? left : left.slice(0, outer)).find(isLinked) ?? left[0]!;
}

function listTables(condition: Expression): number[] {
  return collectFields([condition]).map(({ table }) => table);
}
