// Oracle reads old rows through today's definitions. It refuses a table that was altered or truncated, but takes a
// replaced view, function, synonym or policy, a renamed table and a dropped partition as it finds them. Within a
// snapshot the dictionary's views are as old as any table, so what they show there is compared with the present.
import { QueryBasketError } from '@querybasket/core/dialect-kit';
import { amongNames } from './dependencies.js';
import { getDriverCode } from '../errors.js';
import type { Link } from '../protocol/link.js';
import type { ObjectName } from '../catalog/objects.js';

const CHANGED = 20901;

/** What the dictionary says of some names within the snapshot. */
export interface Definitions {
  names: readonly ObjectName[];
  newestId: string;
  digest: string;
}

/**
 * A table counts by its id and its segment, as its LAST_DDL_TIME also moves with a grant, an index or a new interval
 * partition. A partition that is newer than the snapshot holds none of its rows, unless a segment was exchanged into
 * it.
 */
function selectDigest(names: readonly ObjectName[], newestId: string, into = ''): string {
  return `SELECT TO_CHAR(COUNT(*)) || '/' || TO_CHAR(SUM(ORA_HASH(line))) ${into} FROM (
  SELECT owner || '.' || object_name || '.' || object_id || '.' || data_object_id || '.'
    || CASE WHEN object_type NOT LIKE 'TABLE%' AND object_type <> 'MATERIALIZED VIEW'
      THEN TO_CHAR(last_ddl_time, 'YYYYMMDDHH24MISS') END AS line
  FROM all_objects WHERE ${amongNames('owner, object_name', names)} AND object_type NOT LIKE 'INDEX%'
    AND (subobject_name IS NULL OR object_id <= ${newestId} OR data_object_id <> object_id)
  UNION ALL SELECT p.object_name || '.' || p.policy_name || '.' || p."ENABLE" || '.' || p."PACKAGE" || '.' || p."FUNCTION"
  FROM all_policies p WHERE ${amongNames('p.object_owner, p.object_name', names)})`;
}

export async function readDefinitions(link: Link, names: readonly ObjectName[]): Promise<Definitions> {
  const newest = `SELECT TO_CHAR(MAX(object_id)) FROM all_objects WHERE ${amongNames('owner, object_name', names)}`;
  const newestId = String(Number((await link.query(newest))[0]?.[0] ?? 0));
  return { names, newestId, digest: (await link.query(selectDigest(names, newestId)))[0]?.[0] ?? '' };
}

/** An autonomous transaction sees the present from within a read-only one. Flashback mode must be off. */
export async function assertDefinitionsHold(link: Link, { names, newestId, digest }: Definitions): Promise<void> {
  const block = `DECLARE PRAGMA AUTONOMOUS_TRANSACTION; present VARCHAR2(100); BEGIN
${selectDigest(names, newestId, 'INTO present')};
COMMIT; IF present <> :digest THEN RAISE_APPLICATION_ERROR(-${CHANGED}, 'changed'); END IF; END;`;
  try {
    await link.query(block, { digest });
  } catch (cause) {
    if (getDriverCode(cause) !== `ORA-${CHANGED}`) throw cause;
    throw new QueryBasketError(
      'SNAPSHOT_LOST',
      'A table, view, function, synonym or policy that the query uses was changed after the snapshot began.',
      { remedy: 'Start over, at a time when the schema is not being changed.', cause },
    );
  }
}
