import type { Channel } from '../protocol/channel.js';
import { arrayText, FIRST_USER_OID } from './catalog-sql.js';
import { searchesText, type Names } from './names.js';
import type { Fact } from './watchlist.js';

/** An object, by the system catalog that holds it. */
export type ObjectId = [catalog: string, oid: string];

export interface Resolution {
  objects: ObjectId[];
  /** These stop holding if a new object hides or overloads one of the names. */
  facts: Fact[];
  /** Qualified and quoted. */
  tables: string[];
}

/**
 * What the names may mean in the snapshot, in the schemas of the search path and those of $1. `t.name` can call a
 * function that takes a row. A table's row type counts only in a cast, as its name is often a column's too.
 */
const RESOLUTION = `
WITH schemas AS MATERIALIZED (
  SELECT oid, nspname, pg_catalog.array_position(pg_catalog.current_schemas(true), nspname) AS place
  FROM pg_catalog.pg_namespace
  WHERE nspname = ANY (pg_catalog.current_schemas(true) || $1::name[]) AND nspname !~ '^pg_temp_'
    AND pg_catalog.has_schema_privilege(oid, 'USAGE')
), objects (catalog, kind, oid, name, signature, schema) AS (
  SELECT 'pg_proc', 'function', oid, proname, proargtypes::text, pronamespace FROM pg_catalog.pg_proc
  WHERE proname = ANY ($2::name[]) AND (proname = ANY ($3::name[])
    OR pronargs = 1 AND (SELECT typtype = 'c' FROM pg_catalog.pg_type WHERE oid = proargtypes[0]))
  UNION ALL SELECT 'pg_operator', 'operator', oid, oprname, oprleft || ' ' || oprright, oprnamespace
  FROM pg_catalog.pg_operator WHERE oprname = ANY ($4::name[]) AND oid >= ${FIRST_USER_OID}
  UNION ALL SELECT 'pg_type', 'type', oid, typname, '', typnamespace FROM pg_catalog.pg_type
  WHERE typname = ANY ($2::name[]) AND (typrelid = 0 OR typname = ANY ($5::name[])
    OR (SELECT relkind = 'c' FROM pg_catalog.pg_class WHERE oid = typrelid))
  UNION ALL SELECT 'pg_collation', 'collation', oid, collname, '', collnamespace FROM pg_catalog.pg_collation
  WHERE collname = ANY ($2::name[])
  UNION ALL SELECT 'pg_ts_config', 'text search configuration', oid, cfgname, '', cfgnamespace FROM pg_catalog.pg_ts_config
  WHERE $7 AND cfgname = ANY ($2::name[])
  UNION ALL SELECT 'pg_ts_dict', 'text search dictionary', oid, dictname, '', dictnamespace FROM pg_catalog.pg_ts_dict
  WHERE $7 AND dictname = ANY ($2::name[])
), named AS MATERIALIZED (
  SELECT objects.*, nspname, place = pg_catalog.min(place) OVER (PARTITION BY catalog, name, signature) AS visible
  FROM objects JOIN schemas ON schemas.oid = objects.schema
)
SELECT 'object', catalog, oid::text, NULL, NULL, NULL FROM named WHERE oid >= ${FIRST_USER_OID} OR catalog ~ '^pg_ts_'
UNION ALL SELECT 'object', 'pg_ts_config', oid::text, NULL, NULL, NULL FROM pg_catalog.pg_ts_config
  WHERE $7 AND cfgname = pg_catalog.btrim(
    pg_catalog.substring(pg_catalog.current_setting('default_text_search_config'), '[^.]*$'), '"')
UNION ALL SELECT 'fact', 'visible_' || catalog, oid::text, NULL, 'true',
    pg_catalog.format('%s %I.%s was hidden by another of its name, or dropped,', kind, nspname, name)
  FROM named WHERE visible AND oid >= ${FIRST_USER_OID}
UNION ALL SELECT 'fact', kind, qualified, NULL,
    (SELECT pg_catalog.min(oid::text) FROM named WHERE (kind, name, schema) = (used.kind, used.name, schemas.oid)
      HAVING pg_catalog.count(*) = 1),
    pg_catalog.format('%s %s was created, overloaded or dropped', kind, qualified)
  FROM schemas, LATERAL (
    SELECT 'function', name, pg_catalog.format('%I.%I', nspname, name) FROM pg_catalog.unnest($3::name[]) name
    UNION ALL SELECT 'operator', name, pg_catalog.format('%I.%I', nspname, name) FROM pg_catalog.unnest($4::name[]) name
  ) used (kind, name, qualified)
  WHERE nspname NOT IN ('pg_catalog', 'information_schema')
UNION ALL SELECT 'table', pg_catalog.format('%I.%I', nspname, relname), NULL, NULL, NULL, NULL
  FROM pg_catalog.pg_class c JOIN schemas ON schemas.oid = relnamespace
  WHERE relname = ANY ($6::name[]) AND relkind IN ('r', 'p', 'm', 'v', 'f') AND c.oid >= ${FIRST_USER_OID}
    AND pg_catalog.to_regclass(pg_catalog.format('%I.%I', nspname, relname)) IS NOT NULL`;

export async function resolveNames(channel: Channel, names: Names): Promise<Resolution> {
  const { schemas, words, calls, operators, casts, tables } = names;
  const lists = [schemas, words, calls, operators, casts, tables].map(arrayText);
  const rows = await channel.query(RESOLUTION, [...lists, String(searchesText(names))]);
  const select = (wanted: string): string[][] => rows.filter(([kind]) => kind === wanted).map((row) => row.slice(1));
  return {
    objects: select('object').map(([catalog, oid]) => [catalog!, oid!]),
    facts: select('fact') as Fact[],
    tables: select('table').map(([name]) => name!),
  };
}
