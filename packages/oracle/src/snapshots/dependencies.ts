import { tokenise } from '@querybasket/core/dialect-kit';
import { findMentions } from '../sql/mentions.js';
import { listCandidates, listTableCandidates, type ObjectName } from '../catalog/objects.js';
import type { Reading } from '../read/results.js';
import { lexicon, quoteText } from '../sql/syntax.js';

/** An IN list takes 1,000 values. */
const NAMES_PER_LIST = 400;
/** Oracle's own objects change only with an upgrade. */
const BUILT_IN = 'SYS';

/** All that a query may use, by name. */
export interface Dependencies {
  names: ObjectName[];
  /** It may run PL/SQL, each of whose statements has its own snapshot unless the session has one. */
  runsCode: boolean;
  /** Why a snapshot would not hold for it, as a clause. */
  outsideSnapshots?: string;
}

type Found = [owner: string, name: string, kind: string, toOwner: string | null, toName: string | null];

/** A condition that a pair of columns is one of these names. */
export function amongNames(columns: string, names: readonly ObjectName[]): string {
  const lists: string[] = [];
  for (let start = 0; start < names.length; start += NAMES_PER_LIST) {
    const pairs = names.slice(start, start + NAMES_PER_LIST).map((name) => `(${name.map(quoteText).join(', ')})`);
    lists.push(`(${columns}) IN (${pairs.join(', ')})`);
  }
  return `(${lists.join(' OR ')})`;
}

/** For each name, what it is, and what it leads to: a dependency, a synonym's target or a policy's function. */
function listUses(names: readonly ObjectName[]): string {
  return `
SELECT owner, object_name, object_type, NULL, NULL FROM all_objects
WHERE ${amongNames('owner, object_name', names)} AND subobject_name IS NULL AND object_type <> 'INDEX'
UNION ALL SELECT owner, name, NVL2(referenced_link_name, 'REMOTE', type), referenced_owner, referenced_name
FROM all_dependencies WHERE ${amongNames('owner, name', names)}
UNION ALL SELECT owner, synonym_name, NVL2(db_link, 'REMOTE', 'SYNONYM'), table_owner, table_name
FROM all_synonyms WHERE ${amongNames('owner, synonym_name', names)}
UNION ALL SELECT p.object_owner, p.object_name, 'POLICY', p.pf_owner, NVL(p."PACKAGE", p."FUNCTION")
FROM all_policies p WHERE ${amongNames('p.object_owner, p.object_name', names)}
UNION ALL SELECT owner, table_name, 'EXTERNAL', NULL, NULL
FROM all_external_tables WHERE ${amongNames('owner, table_name', names)}`;
}

export async function findDependencies({ link, server }: Reading, sql: string): Promise<Dependencies> {
  const tokens = tokenise(sql, lexicon);
  const found: Dependencies = { names: [], runsCode: false };
  if (tokens.some(({ keyword }) => keyword === '@')) found.outsideSnapshots = 'it reads over a database link';
  const asked = new Set<string>();
  const isNew = (name: ObjectName): boolean =>
    name[0] !== BUILT_IN && !asked.has(JSON.stringify(name)) && !!asked.add(JSON.stringify(name));
  const mentions = findMentions(tokens);
  const tables = mentions
    .flatMap(({ name, inFrom }) => (inFrom ? listTableCandidates(name, server.schema) : []))
    .filter(isNew);
  /** Any other word may be a function, or a column that merely has the name of a table. */
  const others = mentions
    .flatMap(({ name }) => [...listCandidates(name[0]!, server.schema), ...listTableCandidates(name, server.schema)])
    .filter(isNew);
  let pending = [...tables, ...others];
  while (pending.length > 0) {
    const rows = await link.query<Found>(listUses(pending));
    // A name with no object stays on the list, because an object created under it would hide a public synonym.
    found.names.push(...pending);
    for (const [owner, name, kind] of rows) {
      found.runsCode ||= /^(FUNCTION|PACKAGE|TYPE|OPERATOR|POLICY)/.test(kind);
      if (others.some((other) => other[0] === owner && other[1] === name)) continue;
      if (kind === 'REMOTE') found.outsideSnapshots ??= `${owner}.${name} reads over a database link`;
      if (kind === 'EXTERNAL') found.outsideSnapshots ??= `${owner}.${name} is an external table`;
    }
    pending = rows.flatMap(([, , , owner, name]): ObjectName[] => (owner && name ? [[owner, name]] : [])).filter(isNew);
  }
  return found;
}
