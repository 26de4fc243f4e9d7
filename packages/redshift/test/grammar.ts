import { init, parse } from '@guanmingchiu/sqlparser-ts';

await init();

/** From the Redshift guide's lists of what PostgreSQL has and Redshift lacks. The grammar accepts most of these. */
const POSTGRES_ONLY: Record<string, RegExp> = {
  'COPY through the connection': /\b(STDIN|STDOUT)\b/i,
  'a system column': /\b(ctid|xmin|tableoid)\b/i,
  'a savepoint': /\bSAVEPOINT\b/i,
  'a shared snapshot': /\bTRANSACTION SNAPSHOT\b|_snapshot\s*\(/i,
  'a row comparison': /\((?:[^(),]+,)+[^(),]+\)\s*[<>]=?\s*\(/,
  'an array': /\bARRAY\b|\bunnest\b|\[\]/i,
  'a lateral join': /\bLATERAL\b/i,
  'VALUES as a table': /\(\s*VALUES\b/i,
  'a sample': /\bTABLESAMPLE\b/i,
  'a named collation': /\bCOLLATE\s+"/i,
  'an escape string': /\bE''/i,
  'EXPLAIN with options': /^EXPLAIN\s*\(/i,
  'an index or an unlogged table': /\b(CREATE (UNIQUE )?INDEX|UNLOGGED)\b/i,
  'a role': /\bSET (LOCAL )?ROLE\b/i,
  'DISTINCT ON or IS DISTINCT FROM': /\bDISTINCT\s+(ON|FROM)\b/i,
  'an empty select list': /\bSELECT\s+(FROM\b|\))/i,
  'WITH inside WITH': /\bAS\s*\(\s*WITH\b/i,
  'a fetch that one node refuses': /^FETCH (FORWARD )?(ALL|(?!1000 )\d{4,})/i,
  'a type': /::\s*(jsonb?|uuid|regclass|regcollation)\b/i,
  'a function':
    /\b(format|encode|decode|to_json|json_build_object|to_regclass|starts_with|concat_ws|string_agg|array_agg|generate_series|pg_relation_size|pg_collation_for|pg_control_system)\s*\(/i,
  'a later catalog': /\b(pg_collation|pg_partitioned_table|prokind|relispartition|indnkeyatts)\b/i,
};

/** What an independent Redshift grammar, and the list above, hold against a statement. */
export function faultsOf(sql: string): string[] {
  const bare = sql.replace(/"(?:[^"]|"")*"|'(?:[^'\\]|\\[^]|'')*'|--.*|\/\*[^]*?\*\//g, (part) =>
    part.startsWith("'") ? "''" : part.startsWith('"') ? '"x"' : ' ',
  );
  const faults = Object.keys(POSTGRES_ONLY).filter((name) => POSTGRES_ONLY[name].test(bare));
  try {
    parse(sql, 'redshift');
  } catch (error) {
    faults.push(String(error));
  }
  return faults;
}
