import type { Channel } from '../protocol/channel.js';
import { arrayText } from './catalog-sql.js';

/**
 * Finds, among the indexes $1, a unique one that is newer than the snapshot and is on one of the tables $2. A rebuilt
 * index adds no constraint, and one that is being built concurrently is not used until the snapshot has ended, so
 * neither counts.
 */
const NEW_UNIQUE_INDEX = `
SELECT (pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, i.oid, 0)).identity
FROM pg_catalog.unnest($1::oid[]) i (oid)
CROSS JOIN pg_catalog.substring(pg_catalog.pg_get_indexdef(i.oid), '^CREATE UNIQUE INDEX .*( ON .* USING .*)') target
JOIN pg_catalog.pg_class t ON t.oid = ANY ($2::oid[]) AND t.relkind IN ('r', 'm')
JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
WHERE pg_catalog.starts_with(target, pg_catalog.format(' ON %I.%I USING ', n.nspname, t.relname))
  AND NOT EXISTS (
    SELECT FROM pg_catalog.pg_index WHERE indrelid = t.oid AND indisunique AND indisvalid
      AND pg_catalog.strpos(pg_catalog.pg_get_indexdef(indexrelid), target) > 0)
  AND NOT EXISTS (
    SELECT FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_progress_create_index p USING (pid)
    WHERE l.relation = t.oid AND l.mode = 'ShareUpdateExclusiveLock')
LIMIT 1`;

/** The planner trusts a unique index, although the snapshot may still hold the duplicates that were deleted for it. */
export async function findNewUniqueIndex(
  channel: Channel,
  newIndexes: readonly string[],
  locked: readonly string[],
): Promise<string | undefined> {
  if (newIndexes.length === 0) return undefined;
  // The progress of other sessions is otherwise remembered until the transaction ends.
  await channel.query('SELECT pg_catalog.pg_stat_clear_snapshot()');
  return (await channel.query(NEW_UNIQUE_INDEX, [arrayText(newIndexes), arrayText(locked)]))[0]?.[0];
}
