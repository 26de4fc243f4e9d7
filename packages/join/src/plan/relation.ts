import type { Column, NewColumn } from '@querybasket/core';
import type { Spread } from '../layout/placement.js';
import { reference, type Expression, type Field } from '../query/expression.js';
import { Unable, unsupported } from '../query/refusal.js';
import { scratchMark, type Move, type Read } from './plan.js';
import { assertComputes, Renderer, storedText, type Stored } from './render.js';
import type { Site, SurveyedTable } from './survey.js';

/** A relation's rows on one node, as the FROM and WHERE that give them. */
export interface Part {
  site: Site;
  from: string;
  where: string[];
  /** FROM names one of the user's tables. */
  readsTables: boolean;
  stored(field: Field): Stored | undefined;
}

/** Fields whose values decide which node a row is on. */
export interface Key {
  fields: Field[];
  spread: Spread;
  /** Rows with a NULL in it are on one node too, or there are none. */
  coversNull: boolean;
  /** The place in FROM of the table whose declared placement this rests on. None where the join itself placed the rows. */
  declaredBy?: number;
}

/** A plan is right only if this table is placed as the cluster says. */
export interface Assumption {
  /** Its place in FROM. */
  table: number;
  /** The plan looks on every node for a key that no node owns. */
  toleratesUnowned: boolean;
}

export function assumePlaced({ declaredBy }: Key, toleratesUnowned = false): Assumption[] {
  return declaredBy === undefined ? [] : [{ table: declaredBy, toleratesUnowned }];
}

/** Rows that are spread over nodes, each row on one. Making one runs nothing. */
export interface Relation {
  label: string;
  parts: Part[];
  keys: Key[];
  rows: number;
  /** It is a single table that has not been moved. */
  base?: boolean;
}

/** The nodes that may be given rows, and why each of the others may not. */
export interface Room {
  /** The query's own come first. */
  sites: readonly Site[];
  refusals: ReadonlyMap<string, string>;
}

export function createRenderer(part: Part): Renderer {
  return new Renderer(part.site, (field) => part.stored(field) ?? trimmedFrom(part.stored(field.trims!)!));
}

export function listSites({ parts }: Relation): Site[] {
  return parts.map(({ site }) => site);
}

export function listNames(sites: readonly Site[]): string {
  return sites.map(({ name }) => name).join(', ');
}

export function selectFrom(part: Part, list: readonly string[]): string {
  return `SELECT ${list.map((sql, at) => `${sql} AS c${at}`).join(', ')} ${renderFrom(part)}`;
}

export function renderFrom({ from, where }: Part): string {
  return `FROM ${from}${where.length > 0 ? ` WHERE ${where.join(' AND ')}` : ''}`;
}

export function tableRelation(table: SurveyedTable, keys: Key[]): Relation {
  const alias = `t${table.place}`;
  const parts = table.shards.map((shard): Part => {
    const { site } = shard;
    const stored = (field: Field): Stored | undefined => {
      if (field.table !== table.place) return undefined;
      if (field.trims && site.engine.trimsToNull) throw unsupported(`${field.label} as padded text on ${site.dialect}`);
      if (field.trims) return trimmedFrom(stored(field.trims)!);
      const column = table.getColumn(shard, field);
      const sql = `${alias}.${site.syntax.quoteName(column.name)}`;
      if (field.text) return { sql, ...storedText(site, column) };
      return { sql, carried: column.type === 'text' && site.engine.onlyCarries(field.type) };
    };
    return { site, from: `${shard.table} ${alias}`, where: [], readsTables: true, stored };
  });
  return { label: table.label, parts, keys, rows: 0, base: true };
}

export function filtered(relation: Relation, conditions: readonly Expression[]): Relation {
  const parts = relation.parts.map((part) => {
    const renderer = createRenderer(part);
    return { ...part, where: [...part.where, ...conditions.map((condition) => renderer.value(condition))] };
  });
  return { ...relation, parts };
}

/** Joins node by node, so the rows that match must already be together. The right side is always one table. */
export function joined(left: Relation, right: Relation, on: readonly Expression[], outer: boolean): Part[] {
  return left.parts.map((part) => {
    assertComputes(part.site);
    const other = right.parts.find(({ site }) => site === part.site)!;
    const both: Part = {
      ...part,
      readsTables: part.readsTables || other.readsTables,
      stored: (field) => part.stored(field) ?? other.stored(field),
    };
    const renderer = createRenderer(both);
    const conditions = [...on.map((condition) => renderer.value(condition)), ...other.where];
    return {
      ...both,
      from: `${part.from} ${outer ? 'LEFT ' : ''}JOIN ${other.from} ON ${conditions.join(' AND ') || '1 = 1'}`,
    };
  });
}

export interface Journey {
  /** Its place among the plan's moves. */
  number: number;
  /** Those of them that the relation has are taken along. */
  fields: readonly Field[];
  to: readonly Site[];
  route?: { fields: Field[]; spread: Spread; preserved: boolean; declaredBy?: number };
  index?: readonly Field[];
  /** Completes each node's SELECT. */
  finish?(select: string, part: Part, outputs: string[]): string;
}

/** The relation as scratch tables, and the move that fills them. */
export function moved(relation: Relation, journey: Journey, room: Room): { relation: Relation; move: Move } {
  const { number, to, route, index = [], finish = (select): string => select } = journey;
  assertWritable(to, room);
  const fields = journey.fields.filter((field) => relation.parts[0]!.stored(field));
  const reads = relation.parts.map((part): Read => {
    const list = fields.map((field) => createRenderer(part).shown(reference(field)));
    const select = selectFrom(part, list.length > 0 ? list : ['1']);
    return {
      node: part.site.name,
      sql: finish(
        select,
        part,
        list.map((_, at) => `c${at}`),
      ),
      estimatedRows: relation.rows,
      readsTables: part.readsTables,
      split: relation.base === true && !journey.finish,
    };
  });
  const columns: Column[] = fields.map(({ type }, at) => ({ name: `c${at}`, type }));
  if (columns.length === 0) columns.push({ name: 'c0', type: 'int32' });
  const likeOn = (site: Site, field: Field | undefined): NewColumn['like'] =>
    field?.like?.dialect === site.dialect ? field.like.column : undefined;

  const parts = to.map((site): Part => {
    const { quoteName } = site.syntax;
    const stored = (field: Field): Stored | undefined => {
      if (!fields.includes(field)) return undefined;
      const sql = `m${number}.${quoteName(`c${fields.indexOf(field)}`)}`;
      const like = likeOn(site, field);
      if (field.text) return like ? { sql, ...storedText(site, like) } : { sql, exact: true };
      return { sql, carried: !like && site.engine.onlyCarries(field.type) };
    };
    return {
      site,
      from: `${quoteName('x').replace('x', scratchMark(number))} m${number}`,
      where: [],
      readsTables: false,
      stored,
    };
  });
  const move: Move = {
    what: relation.label,
    reads,
    columns,
    targets: to.map((site) => ({
      node: site.name,
      columns: columns.map((column, at) => ({
        ...column,
        like: likeOn(site, fields[at]),
        key: index.includes(fields[at]!),
      })),
    })),
    route: route && {
      spread: route.spread,
      key: route.fields.map((field) => fields.indexOf(field)),
      preserved: route.preserved,
    },
    index: columns.filter((_, at) => index.includes(fields[at]!)).map(({ name }) => name),
  };
  const keys = route
    ? [{ fields: route.fields.map(untrimmed), spread: route.spread, coversNull: true, declaredBy: route.declaredBy }]
    : [];
  return { relation: { label: relation.label, parts, keys, rows: relation.rows }, move };
}

export function untrimmed(field: Field): Field {
  return field.trims ?? field;
}

function trimmedFrom({ sql }: Stored): Stored {
  return { sql: `rtrim(${sql})` };
}

function assertWritable(sites: readonly Site[], { refusals }: Room): void {
  const name = sites.find((site) => refusals.has(site.name))?.name;
  if (name === undefined) return;
  throw new Unable('PERMISSION_DENIED', `The join needs a scratch table on ${name}, and ${refusals.get(name)}.`, {
    remedy: `Grant CREATE, INSERT and DROP for tables on ${name}, or add a node that can be written to the cluster.`,
  });
}
