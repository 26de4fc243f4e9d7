import type { Channel } from '../protocol/channel.js';
import { arrayText } from './catalog-sql.js';
import type { Fact } from './watchlist.js';

/**
 * What the roles in the snapshot imply for row-level security on the relations $1. Policies are applied to the current
 * user, to the owners of views and to the definers $2. $3 says that the query itself asks about roles.
 * Before PostgreSQL 16, inheritance is the member's attribute and not the grant's.
 */
const ROLE_FACTS = `
WITH RECURSIVE relations AS MATERIALIZED (
  SELECT * FROM pg_catalog.pg_class WHERE oid = ANY ($1::oid[])
), subjects AS MATERIALIZED (
  SELECT oid, rolname, rolsuper, rolbypassrls FROM pg_catalog.pg_roles
  WHERE rolname = CURRENT_USER OR oid = ANY ($2::oid[]) OR oid IN (SELECT relowner FROM relations WHERE relkind = 'v')
), held (subject, role, inherited) AS (
  SELECT oid, oid, true FROM subjects
  UNION SELECT subject, roleid, inherited AND COALESCE((pg_catalog.to_jsonb(m) ->> 'inherit_option')::bool, rolinherit)
  FROM held JOIN pg_catalog.pg_auth_members m ON m.member = held.role JOIN pg_catalog.pg_roles r ON r.oid = m.member
), roles AS (
  SELECT oid, rolname FROM pg_catalog.pg_roles WHERE rolname <> 'pg_database_owner' AND ($3 OR oid IN (
    SELECT relowner FROM relations WHERE relrowsecurity
    UNION SELECT pg_catalog.unnest(polroles) FROM pg_catalog.pg_policy
    WHERE polrelid IN (SELECT oid FROM relations WHERE relrowsecurity) AND polcmd IN ('r', '*')))
)
SELECT probe, s.oid, r.oid,
  (rolsuper OR EXISTS (SELECT FROM held WHERE (subject, role) = (s.oid, r.oid) AND (inherited OR probe = 'member')))::text,
  pg_catalog.format('membership of %I in the role %I changed', s.rolname, r.rolname)
FROM subjects s, roles r, (VALUES ('inherits'), ('member')) probes (probe) WHERE $3 OR probe = 'inherits'
UNION ALL
SELECT 'row_security', c.oid, NULL,
  (relrowsecurity AND NOT rolsuper AND NOT rolbypassrls AND (relforcerowsecurity OR NOT CASE
    WHEN pg_catalog.pg_get_userbyid(relowner) = 'pg_database_owner' THEN pg_catalog.pg_has_role(relowner, 'USAGE')
    ELSE EXISTS (SELECT FROM held WHERE (subject, role) = (s.oid, relowner) AND inherited) END))::text,
  pg_catalog.format('row-level security of the table %s was turned on or off for %I', c.oid::regclass, rolname)
FROM relations c, subjects s WHERE relkind <> 'v' AND rolname = CURRENT_USER`;

export function findRoleFacts(
  channel: Channel,
  relations: Iterable<string>,
  definers: Iterable<string>,
  everyRole: boolean,
): Promise<Fact[]> {
  return channel.query<Fact>(ROLE_FACTS, [arrayText(relations), arrayText(definers), String(everyRole)]);
}
