import type { Writing } from '@querybasket/core';
import type { JoinPlan } from '../plan/plan.js';

/** The table that one of a plan's moves fills on one node. */
export interface ScratchTable {
  plan: JoinPlan;
  /** The move's place in the plan. */
  number: number;
  node: string;
  /** Without one, it is in the schema where unqualified names are created. */
  schema?: string;
}

export function scratchTableName({ plan, number, schema }: ScratchTable): string[] {
  const name = `${plan.scratch}m${number}`;
  return schema === undefined ? [name] : [schema, name];
}

/** Replaces a table that an earlier attempt to begin a snapshot left. */
export async function createScratchTable(writing: Writing, table: ScratchTable): Promise<void> {
  const { columns } = table.plan.moves[table.number]!.targets.find(({ node }) => node === table.node)!;
  await writing.dropTable(scratchTableName(table));
  await writing.createTable(scratchTableName(table), columns, { scratch: true });
}

export function indexScratchTable(writing: Writing, table: ScratchTable): Promise<void> {
  return writing.prepareForJoin(scratchTableName(table), table.plan.moves[table.number]!.index);
}
