import { QueryBasketError } from '@querybasket/core/internal';
import type { Channel } from './channel.js';

/** The user's relations that this transaction has locked. Oids below 16384 are the system's. */
export const LOCKED_RELATIONS = `
SELECT DISTINCT relation FROM pg_catalog.pg_locks
WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation' AND relation >= 16384`;

/** Queries see the catalog as of the snapshot, while these functions see it as it is now. */
const CHANGED = `
SELECT now.identity, now.type
FROM (${LOCKED_RELATIONS}) locked
CROSS JOIN LATERAL pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, relation, 0) now
LEFT JOIN pg_catalog.pg_class c ON c.oid = relation
LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE now.type IN ('foreign table', 'sequence') OR now.type IN ('table', 'materialized view') AND (
  c.oid IS NULL
  OR now.identity <> pg_catalog.format('%I.%I', n.nspname, c.relname)
  OR c.relfilenode <> COALESCE(pg_catalog.pg_relation_filenode(relation), 0)
  OR c.relkind = 'p' AND ARRAY(SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = relation ORDER BY 1)
    <> ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(relation) WHERE parentrelid = relation ORDER BY 1))
ORDER BY now.type IN ('table', 'materialized view') DESC LIMIT 1`;

/**
 * Planning a query takes ACCESS SHARE on every table that it reads, through views, policies and partitions, and needs
 * no privilege beyond the query's own. The locks last until the transaction ends.
 */
export async function guardTables(channel: Channel, sql: string): Promise<void> {
  await channel.query(`EXPLAIN (COSTS false) ${sql}`);
  const [[name, kind] = []] = await channel.query(CHANGED);
  if (name === undefined) return;
  if (kind === 'foreign table' || kind === 'sequence') {
    throw new QueryBasketError('SNAPSHOT_UNAVAILABLE', `The ${kind} ${name} takes no part in snapshots.`, {
      remedy: 'Read it in one stream, or copy it to an ordinary table first.',
    });
  }
  throw new QueryBasketError('SNAPSHOT_LOST', `${name} was emptied, rewritten or replaced after the snapshot began.`, {
    remedy: 'Start again. Name the queries when the snapshot begins, so that their tables are guarded from the start.',
  });
}
