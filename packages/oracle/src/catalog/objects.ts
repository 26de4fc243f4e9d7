import type { TableName } from '@querybasket/core/dialect-kit';
import type { Link } from '../protocol/link.js';

/** An IN list takes 1,000 values. */
const NAMES_PER_QUERY = 400;
const MAX_SYNONYM_DEPTH = 10;

export type ObjectName = readonly [owner: string, name: string];

export interface DatabaseObject {
  owner: string;
  name: string;
  /** As ALL_OBJECTS has it. REMOTE is behind a database link, and HIDDEN is behind a synonym and cannot be seen. */
  type: string;
}

type Row = [owner: string, name: string, type: string, toOwner: string | null, toName: string, link: string | null];

/** Where the server looks for the first part of a name, in order. */
export function listCandidates(name: string, schema: string): ObjectName[] {
  return [
    [schema, name],
    ['PUBLIC', name],
  ];
}

export function listTableCandidates([first, second]: TableName, schema: string): ObjectName[] {
  return second === undefined ? listCandidates(first!, schema) : [[first!, second]];
}

/** For each list of places, the first object that is there, with synonyms followed. */
export async function resolve(
  link: Link,
  wanted: readonly (readonly ObjectName[])[],
  hops = 0,
): Promise<(DatabaseObject | undefined)[]> {
  const known = await objectsAt(link, wanted.flat());
  const rows = wanted.map((places) => places.map((place) => known.get(toKey(place))).find(Boolean));
  const synonyms = rows.filter(
    (row): row is Row => row?.[2] === 'SYNONYM' && row[5] === null && hops < MAX_SYNONYM_DEPTH,
  );
  const places = synonyms.map(([owner, , , toOwner, toName]) => listCandidates(toName, toOwner ?? owner));
  const targets = synonyms.length > 0 ? await resolve(link, places, hops + 1) : [];
  return rows.map((row) => {
    if (!row) return undefined;
    const [owner, name, type, , , remote] = row;
    if (type !== 'SYNONYM') return { owner, name, type };
    return targets[synonyms.indexOf(row)] ?? { owner, name, type: remote === null ? 'HIDDEN' : 'REMOTE' };
  });
}

const toKey = ([owner, name]: ObjectName | Row): string => JSON.stringify([owner, name]);

async function objectsAt(link: Link, places: readonly ObjectName[]): Promise<Map<string, Row>> {
  const distinct = [...new Map(places.map((place) => [toKey(place), place])).values()];
  const found = new Map<string, Row>();
  for (let start = 0; start < distinct.length; start += NAMES_PER_QUERY) {
    const some = distinct.slice(start, start + NAMES_PER_QUERY);
    const rows = await link.query<Row>(
      `SELECT o.owner, o.object_name, o.object_type, s.table_owner, s.table_name, s.db_link
       FROM all_objects o LEFT JOIN all_synonyms s ON s.owner = o.owner AND s.synonym_name = o.object_name
       WHERE o.object_type IN ('TABLE', 'VIEW', 'SYNONYM', 'FUNCTION', 'PACKAGE', 'OPERATOR', 'TYPE')
         AND (o.owner, o.object_name) IN (${some.map((_, at) => `(:${2 * at + 1}, :${2 * at + 2})`).join(', ')})`,
      some.flat(),
    );
    for (const row of rows) found.set(toKey(row), row);
  }
  return found;
}
