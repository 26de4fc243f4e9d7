import { findEngine } from '../engines.js';
import { createOwnerFinder } from '../layout/placement.js';
import { getDatabase, together, withWriting, type Context } from '../nodes.js';
import type { JoinPlan, Move } from '../plan/plan.js';
import { deal, type Destinations } from './deal.js';
import { readNode } from './read.js';
import { createScratchTable, indexScratchTable, scratchTableName } from './scratch-table.js';
import { Spool } from './spool.js';

export interface Movement {
  /** The table, or the tables joined so far, or `groups`. */
  what: string;
  from: string;
  to: string;
  rows: number;
}

export interface Moved {
  tables: { node: string; name: string; quoted: string; rows: number }[];
  movements: Movement[];
}

/** Runs the move after those that are `done`. */
export function runMove(context: Context, plan: JoinPlan, done: readonly Moved[]): Promise<Moved> {
  const move = plan.moves[done.length]!;
  const { what, reads, columns, targets, route } = move;
  const nodes = targets.map(({ node }) => node);
  const movements = reads.flatMap(({ node: from }) => nodes.map((to) => ({ what, from, to, rows: 0 })));

  return Spool.during(async (spool) => {
    let unowned = 0;
    const destinations = route && createRouter(move, () => unowned++);
    await together(context, reads, (read, context) =>
      readNode(context, read, { columns, done }, async (batch) => {
        const dealt = destinations ? await deal(batch, route.key, destinations, spool) : await spool.add(batch, nodes);
        for (const movement of movements) {
          if (movement.from === read.node) movement.rows += dealt ? (dealt.get(movement.to) ?? 0) : batch.rowCount;
        }
      }),
    );
    if (unowned > 0 && !route!.preserved) {
      context.warn(`No node owns the key of ${unowned} of the rows of ${what}, so they were sent to every node.`);
    }

    const tables = await together(context, nodes, (node, context) =>
      withWriting(context, node, async (writing, { syntax }) => {
        const inSnapshot = context.snapshots?.has(node) ? findEngine(getDatabase(context, node)) : undefined;
        const table = { plan, number: done.length, node, schema: inSnapshot?.privateSchema };
        // Where making it would have ended the snapshot, it was made beforehand.
        const exists = inSnapshot?.commitsOnCreate;
        if (!exists) await createScratchTable(writing, table);
        await writing.load(scratchTableName(table), columns, spool.batchesFor(node));
        if (!exists) await indexScratchTable(writing, table);
        const name = scratchTableName(table).at(-1)!;
        const rows = movements.reduce((sum, movement) => sum + (movement.to === node ? movement.rows : 0), 0);
        return { node, name, quoted: syntax.quoteName(name), rows };
      }),
    );
    return { tables, movements: movements.filter(({ rows }) => rows > 0) };
  });
}

function createRouter({ route, targets }: Move, onUnowned: () => void): Destinations {
  const { spread, preserved } = route!;
  const all = targets.map(({ node }) => node);
  const owner = createOwnerFinder(spread);
  return (key) => {
    // NULL matches nothing, so only a left join has a use for the row.
    if (key === null) return preserved ? [owner(key) ?? all[0]!] : [];
    const node = owner(key);
    if (node !== undefined) return [node];
    onUnowned();
    // Should the placement have left a value out, its rows are still found. A preserved row may arrive only once,
    // so for those the placement check has shown that no such value exists.
    return preserved ? [all[0]!] : all;
  };
}
