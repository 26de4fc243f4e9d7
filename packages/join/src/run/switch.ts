// Nodes share no transaction, so a table is replaced in stages, and each stage ends on all nodes before the next starts:
//
//   1. Each loaded shard takes the waiting name.
//   2. Each old shard is set aside.
//   3. Each waiting shard takes the table's name.
//   4. The old shards are dropped.
//
// So the table's name never means an old shard on one node and a new shard on another, and the names that exist show
// how far an interrupted switch got. An undo passes through the same states, backwards.
import {
  getMessage,
  readName,
  sameName,
  type FullExecutor,
  type Token,
  type Writing,
} from '@querybasket/core/dialect-kit';
import { together, withWriting, type Context } from '../nodes.js';
import { afterCancel } from './scratch.js';
import { asideName, listSpellings, waitingName } from './switch-names.js';

/** What one node has of a table. */
export interface ShardState {
  node: string;
  /** The table's name on this node, whether or not it exists. */
  name: string;
  exists: boolean;
  waiting: boolean;
  /** The name of the old shard, where one is set aside. */
  aside: string | undefined;
  tables: readonly string[];
}

export interface LoadedShard extends ShardState {
  staging: string;
}

type Step = (shard: ShardState, writing: Writing) => Promise<void>;

export function inspectShard(context: Context, node: string, table: string): Promise<ShardState> {
  return withWriting(context, node, (writing, executor) => inspect(node, table, writing, executor));
}

/** Gives the loaded shards the table's name on every node, or on none. */
export async function switchShards(context: Context, table: string, shards: readonly LoadedShard[]): Promise<void> {
  const waiting = waitingName(table);
  const replaced = shards.filter(({ exists }) => exists);
  const rename = (node: string, from: string, to: string, within = context): Promise<void> =>
    withWriting(within, node, (writing) => writing.renameTable([from], to));
  const nodes = shards.map(({ node }) => node);
  const find = (node: string): LoadedShard => shards.find((shard) => shard.node === node)!;
  let stage = 1;
  try {
    // Old shards first: an old shard with nothing waiting, beside a node that has only a waiting one, means stage 3.
    for (const { node, staging } of new Set([...replaced, ...shards])) await rename(node, staging, waiting);
    stage = 2;
    for (const { node, name } of replaced)
      await rename(node, name, asideName(listSpellings(table).includes(name) ? name : table));
    stage = 3;
    // From here, finishing is quicker than undoing, so a cancel has no effect.
    for (const { node, name } of shards) await rename(node, waiting, name, afterCancel(context));
  } catch (error) {
    await undo(context, table, nodes, {
      isNew: ({ node, aside }) => stage === 3 && (aside !== undefined || !find(node).exists),
      // Otherwise the waiting shard is another run's.
      isOwn: ({ node, tables }) => !tables.includes(find(node).staging),
      mayHaveNew: stage === 3,
    }).catch((cause: unknown) =>
      context.warn(
        `Replacing ${table} could not be undone. The next distribute of that table will undo it. ${getMessage(cause)}`,
      ),
    );
    throw error;
  }
  await onEach(context, table, nodes, dropAside).catch((cause: unknown) =>
    context.warn(
      `An old shard of ${table} is left, as qb_old_…, until the next distribute of it. ${getMessage(cause)}`,
    ),
  );
}

/** Finishes a switch that was interrupted in stage 3 or 4, and undoes one that was interrupted earlier. */
export async function recoverSwitch(context: Context, table: string, nodes: readonly string[]): Promise<void> {
  const shards = await together(context, nodes, (node, context) => inspectShard(context, node, table));
  if (!shards.some(({ waiting, aside }) => waiting || aside !== undefined)) return;
  if (shards.every(({ exists, waiting }) => exists !== waiting)) {
    await onEach(context, table, nodes, async ({ waiting, name }, writing) => {
      if (waiting) await writing.renameTable([waitingName(table)], name);
    });
    await onEach(context, table, nodes, dropAside);
    context.warn(`An earlier distribute of ${table} was interrupted after it had loaded every row. It is finished.`);
    return;
  }
  await undo(context, table, nodes, { isNew: ({ aside }) => aside !== undefined, isOwn: () => true, mayHaveNew: true });
  context.warn(`An earlier distribute of ${table} was interrupted. It is undone.`);
}

interface Undoing {
  /** Whether any new shard may have the table's name. */
  mayHaveNew: boolean;
  /** Whether the shard that has the table's name is a new one. */
  isNew(shard: ShardState): boolean;
  isOwn(shard: ShardState): boolean;
}

/** It goes by what each node has, because a rename whose connection was lost may still have happened. */
async function undo(context: Context, table: string, nodes: readonly string[], undoing: Undoing): Promise<void> {
  const waiting = waitingName(table);
  if (undoing.mayHaveNew) {
    await onEach(context, table, nodes, async (shard, writing) => {
      if (shard.exists && !shard.waiting && undoing.isNew(shard)) await writing.renameTable([shard.name], waiting);
    });
  }
  await onEach(context, table, nodes, async ({ aside, name }, writing) => {
    if (aside !== undefined) await writing.renameTable([aside], name);
  });
  for (const besideOld of [false, true]) {
    await onEach(context, table, nodes, async (shard, writing) => {
      if (shard.waiting && shard.exists === besideOld && undoing.isOwn(shard)) await writing.dropTable([waiting]);
    });
  }
}

async function dropAside({ aside, exists }: ShardState, writing: Writing): Promise<void> {
  if (aside !== undefined && exists) await writing.dropTable([aside]);
}

/** Takes a step on every node that can be reached, even after a cancel, and then throws the first failure. */
async function onEach(context: Context, table: string, nodes: readonly string[], step: Step): Promise<void> {
  const failures: unknown[] = [];
  for (const node of nodes) {
    await withWriting(afterCancel(context), node, async (writing, executor) =>
      step(await inspect(node, table, writing, executor), writing),
    ).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

async function inspect(node: string, table: string, writing: Writing, { syntax }: FullExecutor): Promise<ShardState> {
  // As if it were written without quotes, so that the engine's own client finds it that way.
  const unquoted = readName({ kind: 'word', text: table } as Token, syntax.lexicon);
  const tables = await writing.listTables('');
  const existing =
    tables.find((each) => each === table) ?? tables.find((each) => sameName(each, unquoted, syntax.lexicon));
  const former = listSpellings(table).find((spelling) => tables.includes(asideName(spelling)));
  return {
    node,
    name: existing ?? former ?? unquoted,
    exists: existing !== undefined,
    waiting: tables.includes(waitingName(table)),
    aside: former && asideName(former),
    tables,
  };
}
