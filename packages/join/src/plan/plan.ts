import type { Column, Consistency, NewColumn } from '@querybasket/core';
import { z } from 'zod';
import { layoutSchema, type Layout } from '../layout/layout.js';
import type { Spread } from '../layout/placement.js';

export const STRATEGIES = ['collocated', 'directed', 'repartitioned', 'broadcast'] as const;
export type JoinStrategy = (typeof STRATEGIES)[number];

/** What a plan is made from, as plain JSON. */
export interface JoinRequest {
  sql: string;
  layout: Layout;
  strategy?: JoinStrategy;
  exactText?: boolean;
  consistency?: Consistency;
}

export const joinRequestSchema: z.ZodType<JoinRequest> = z.strictObject({
  sql: z.string(),
  layout: layoutSchema,
  strategy: z.enum(STRATEGIES).optional(),
  exactText: z.boolean().optional(),
  consistency: z.enum(['auto', 'snapshot', 'page']).optional(),
});

/** How one more table is joined to those before it. */
export interface JoinStep {
  table: string;
  strategy: JoinStrategy;
  /** Why that strategy, as a sentence. */
  reason: string;
  estimatedRows: number;
  estimatedBytes: number;
}

export interface Explanation {
  joins: JoinStep[];
  /** How the nodes' rows become the result, as a sentence. */
  merge: string;
  warnings: string[];
}

export interface Read {
  node: string;
  /** Gives the columns c0, c1 and so on. It holds a `scratchMark` in place of each scratch table's name. */
  sql: string;
  /** It reads one table, so pages of it repeat no work. */
  split: boolean;
  /** It reads the user's tables, and not only scratch tables. */
  readsTables: boolean;
  /** The rows that it is expected to go through, on all nodes together. */
  estimatedRows: number;
}

export interface Route {
  spread: Spread;
  /** The places of the key's columns. */
  key: number[];
  /** The rows are on the left of a LEFT JOIN, so each must arrive exactly once, match or not. */
  preserved: boolean;
}

/** Fills a new scratch table on each target. */
export interface Move {
  what: string;
  reads: Read[];
  columns: Column[];
  targets: { node: string; columns: NewColumn[] }[];
  /** Without one, every target gets every row. */
  route?: Route;
  index: string[];
}

/** One of the query's tables on one node. */
export interface Source {
  node: string;
  /** As the node spells it, without quotes. */
  table: string;
  /** All that the join may read of it. */
  sql: string;
  sharded: boolean;
  /** As it was when the join was planned. See `Engine.tableVersion`. */
  version?: string;
}

/** Tests that a table's rows are where the plan expects them. */
export interface PlacementCheck {
  table: string;
  /** Each gives the keys on its node that may belong on another. */
  reads: Read[];
  columns: Column[];
  spread: Spread;
  /** A key that no node owns may be on any node. */
  toleratesUnowned: boolean;
}

/** Plain JSON that names nodes and holds no credentials. */
export interface JoinPlan extends Explanation {
  version: 1;
  sql: string;
  /** Begins the name of each of this run's scratch tables. */
  scratch: string;
  sources: Source[];
  checks: PlacementCheck[];
  /** In order: each may read the tables of those before it. */
  moves: Move[];
  result: { reads: Read[]; columns: Column[]; offset: number; limit?: number };
}

/** No name or literal in a plan's SQL can hold NUL. */
export const SCRATCH_MARKS = /\0(\d+)\0/g;

export function scratchMark(move: number): string {
  return `\0${move}\0`;
}
