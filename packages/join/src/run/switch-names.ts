// A later run finds an interrupted switch by these names, so they must not change.
import { createHash } from 'node:crypto';

/** Where a table's new shard waits for its name. */
export function waitingName(table: string): string {
  return `qb_new_${digest(table.toLowerCase())}`;
}

/** Where a replaced shard waits to be dropped. It depends on the letter case, so that an undo can restore that too. */
export function asideName(spelling: string): string {
  return `qb_old_${digest(spelling)}`;
}

/** The ways in which a node may spell one of the cluster's tables. */
export function listSpellings(table: string): string[] {
  return [...new Set([table, table.toLowerCase(), table.toUpperCase()])];
}

/** Short enough for a name of 30 characters. */
function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 20);
}
