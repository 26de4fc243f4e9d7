import { keyReader } from '../layout/key.js';
import { createOwnerFinder } from '../layout/placement.js';
import { together, type Context } from '../nodes.js';
import type { PlacementCheck } from '../plan/plan.js';
import { readNode } from './read.js';

const SHOWN_CHARACTERS = 40;

/** A row that is not on the node where the cluster file places it. The message names its table, node and key. */
export class MisplacedRow extends Error {
  constructor(
    readonly table: string,
    message: string,
  ) {
    super(message);
  }
}

/** Stops at the first row that is on the wrong node. */
export async function findMisplacedRow(
  outer: Context,
  checks: readonly PlacementCheck[],
): Promise<MisplacedRow | undefined> {
  try {
    for (const check of checks) await assertPlaced(outer, check);
    return undefined;
  } catch (error) {
    if (error instanceof MisplacedRow) return error;
    throw error;
  }
}

async function assertPlaced(outer: Context, check: PlacementCheck): Promise<void> {
  const { table, reads, columns, spread, toleratesUnowned } = check;
  const findOwner = createOwnerFinder(spread);
  await together(outer, reads, (read, context) =>
    readNode(context, read, { columns, done: [] }, ({ rowCount, vectors }) => {
      const keyAt = keyReader(vectors);
      for (let row = 0; row < rowCount; row++) {
        const key = keyAt(row);
        const owner = findOwner(key);
        // Only a hash gives NULL a node, and no plan relies on the others to keep NULLs together.
        if (owner === read.node || (owner === undefined && (key === null || toleratesUnowned))) continue;
        const names = columns.map(({ name }) => name).join(', ');
        const value = key === null ? 'NULL' : JSON.stringify(key.replaceAll('\0', ', ').slice(0, SHOWN_CHARACTERS));
        const place = owner === undefined ? 'on no node' : `on ${owner}`;
        throw new MisplacedRow(
          table,
          `${table} has a row on ${read.node} whose key (${names}) is ${value}, which the cluster places ${place}.`,
        );
      }
      return Promise.resolve();
    }),
  );
}
