import type { Channel } from '../protocol/channel.js';
import { arrayText, FIRST_USER_OID } from './catalog-sql.js';
import type { ObjectId } from './resolution.js';
import type { CatalogRow } from './watchlist.js';

export interface UserFunction {
  oid: string;
  /** Such as `function public.tax`. */
  label: string;
  /** The server does not record what a body uses, so its names have to be resolved too. */
  body: string | null;
  /** Its own `search_path` and other settings. */
  settings: string | null;
  /** Its owner, where it runs with that role's rights. */
  definer: string | null;
  /** It runs queries over another connection. */
  remote: boolean;
}

export interface Dependencies {
  rows: CatalogRow[];
  functions: UserFunction[];
}

const catalog = (name: string): string => `'pg_catalog.${name}'::regclass::oid`;
const FOLLOWED = ['pg_proc', 'pg_operator', 'pg_type', 'pg_cast', 'pg_collation', 'pg_ts_config', 'pg_ts_dict'];

/**
 * The rows of `table` that belong to the object in hand, if that is in the catalog `owner`. Labels are made from the
 * snapshot, as the object may since have been dropped.
 */
function rowsSql(owner: string, table: string, condition: string, label = 'NULL'): string {
  return `SELECT '${table}', ctid, ${label} FROM pg_catalog.${table} WHERE class = ${catalog(owner)} AND ${condition}`;
}

const qualified = (kind: string, prefix: string): string =>
  `pg_catalog.format('${kind} %s.%I', ${prefix}namespace::regnamespace, ${prefix}name)`;

const LABELS = {
  pg_proc: qualified('function', 'pro'),
  pg_operator: qualified('operator', 'opr'),
  pg_type: qualified('type', 'typ'),
  pg_collation: qualified('collation', 'coll'),
  pg_ts_config: qualified('text search configuration', 'cfg'),
  pg_ts_dict: qualified('text search dictionary', 'dict'),
  pg_cast: `pg_catalog.format('cast from %s to %s', castsource::regtype, casttarget::regtype)`,
  pg_rewrite: `pg_catalog.format('view %s', ev_class::regclass)`,
  pg_policy: `pg_catalog.format('policy %I on %s', polname, polrelid::regclass)`,
};

const ROWS = [
  ...Object.entries(LABELS).map(([name, label]) => rowsSql(name, name, 'oid = id', label)),
  rowsSql('pg_type', 'pg_enum', 'enumtypid = id'),
  // The relations of $3 are locked, which protects their columns.
  rowsSql('pg_class', 'pg_class', 'oid = id AND NOT locked', qualified('row type', 'rel')),
  rowsSql('pg_class', 'pg_attribute', 'attrelid = id AND attnum > 0 AND NOT locked'),
  // Once it is validated, the planner skips rows that break a NOT NULL, and child tables by their CHECK.
  rowsSql(
    'pg_class',
    'pg_constraint',
    `conrelid = id AND NOT convalidated
      AND (contype = 'n' OR contype = 'c' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = id))`,
    `pg_catalog.format('constraint %I on %s', conname, conrelid::regclass)`,
  ),
  rowsSql('pg_ts_config', 'pg_ts_config_map', 'mapcfg = id'),
  // A new mapping changes no row of the configuration, but its dependencies are recorded afresh.
  rowsSql('pg_ts_config', 'pg_depend', 'classid = class AND objid = id'),
];

/** Everything that the objects in $1 and $2 use, directly or not, and the catalog rows that define it. */
const DEPENDENCIES = `
WITH RECURSIVE used (class, id) AS (
  SELECT ('pg_catalog.' || name)::regclass::oid, id
  FROM ROWS FROM (pg_catalog.unnest($1::text[]), pg_catalog.unnest($2::oid[])) given (name, id)
  UNION SELECT ${catalog('pg_cast')}, oid FROM pg_catalog.pg_cast
  WHERE oid >= ${FIRST_USER_OID} AND castsource < ${FIRST_USER_OID} AND casttarget < ${FIRST_USER_OID}
  UNION SELECT next.* FROM used, LATERAL (
    SELECT refclassid, refobjid FROM pg_catalog.pg_depend WHERE classid = class AND objid = id
      AND refclassid IN (${FOLLOWED.map(catalog).join(', ')})
      AND (refobjid >= ${FIRST_USER_OID} OR refclassid IN (${catalog('pg_ts_config')}, ${catalog('pg_ts_dict')}))
    UNION ALL SELECT ${catalog('pg_rewrite')}, r.oid FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_class c ON c.oid = id
      WHERE class = ${catalog('pg_class')} AND ev_class = id AND ev_type = '1' AND relkind = 'v'
    UNION ALL SELECT ${catalog('pg_policy')}, p.oid FROM pg_catalog.pg_policy p JOIN pg_catalog.pg_class c ON c.oid = id
      WHERE class = ${catalog('pg_class')} AND polrelid = id AND polcmd IN ('r', '*') AND relrowsecurity
    UNION ALL SELECT ${catalog('pg_attrdef')}, d.oid FROM pg_catalog.pg_attrdef d
      JOIN pg_catalog.pg_attribute ON attrelid = id AND attnum = adnum AND attgenerated = 'v'
      WHERE class = ${catalog('pg_class')} AND adrelid = id
    UNION ALL SELECT ${catalog('pg_class')}, typrelid FROM pg_catalog.pg_type
      WHERE class = ${catalog('pg_type')} AND oid = id AND typrelid <> 0
    UNION ALL SELECT classid, objid FROM pg_catalog.pg_depend
      WHERE class = ${catalog('pg_type')} AND refclassid = class AND refobjid = id
        AND classid IN (${catalog('pg_cast')}, ${catalog('pg_opclass')})
    UNION ALL SELECT classid, objid FROM pg_catalog.pg_depend
      WHERE class = ${catalog('pg_opclass')} AND refclassid = class AND refobjid = id
  ) next
)
SELECT catalog, place, COALESCE(label, pg_catalog.min(label) OVER (PARTITION BY class, id)), f.*
FROM (SELECT *, id IN (SELECT pg_catalog.unnest($3::oid[])) AS locked FROM used OFFSET 0) used
CROSS JOIN LATERAL (${ROWS.join('\n  UNION ALL ')}) watched (catalog, place, label)
LEFT JOIN LATERAL (
  SELECT p.oid, CASE WHEN lanname NOT IN ('c', 'internal') THEN prosrc END,
    pg_catalog.array_to_string(proconfig, ' '),
    CASE WHEN prosecdef THEN proowner END, lanname = 'plproxy' OR probin ~ '/(dblink|pg_background)$'
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
  WHERE class = ${catalog('pg_proc')} AND p.oid = id OFFSET 0) f ON true`;

export async function findDependencies(
  channel: Channel,
  objects: readonly ObjectId[],
  locked: readonly string[],
): Promise<Dependencies> {
  type Row = [catalog: string, ctid: string, label: string, ...ofFunction: (string | null)[]];
  const rows = await channel.query<Row>(
    DEPENDENCIES,
    [objects.map(([name]) => name), objects.map(([, oid]) => oid), locked].map(arrayText),
  );
  return {
    rows: rows.map(([name, ctid, label]) => [name, ctid, `${label} was changed`]),
    functions: rows.flatMap(([, , label, oid, body = null, settings = null, definer = null, remote]) =>
      oid ? [{ oid, label, body, settings, definer, remote: remote === 't' }] : [],
    ),
  };
}
