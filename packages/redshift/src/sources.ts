import { isName, readName, tokenise } from '@querybasket/core/dialect-kit';
import type { Inspector } from './inspect.js';
import { quoteText } from './syntax.js';

/** What a query uses that the snapshot does not cover. */
export interface Sources {
  /** A schema of Spectrum, federated or other external tables. */
  externalSchema?: string;
  /** A query for each group of the user's functions, and the rows that it gave. */
  functions: { sql: string; definitions: string[][] }[];
}

/** The Glue catalog is mounted under this name, with no external schema. */
const GLUE_CATALOG = 'awsdatacatalog';

const externalSchemasSql = (schemas: string): string => `
SELECT n.nspname FROM pg_catalog.pg_namespace n JOIN pg_external_schema e ON e.esoid = n.oid
WHERE n.nspname IN (${schemas})`;

const inReach = (schemas: string): string =>
  `n.nspname NOT IN ('pg_catalog', 'information_schema') AND (n.nspname = ANY (current_schemas(true)) OR n.nspname IN (${schemas}))`;

const functionsSql = (names: string, schemas: string): string => `
SELECT p.oid, p.proname, p.prosrc FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
WHERE p.proname IN (${names}) AND ${inReach(schemas)} ORDER BY p.oid`;

const viewsSql = (names: string, schemas: string): string => `
SELECT c.oid, pg_catalog.pg_get_viewdef(c.oid)
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'v' AND c.relname IN (${names}) AND ${inReach(schemas)}`;

/** Follows names through views. An external table is always named with its schema, as no search path can hold one. */
export async function findSources({ channel, server, lexicon }: Inspector, sql: string): Promise<Sources> {
  const sources: Sources = { functions: [] };
  const seen = new Set<string>();
  const list = (names: readonly string[]): string =>
    [...new Set(names)].map((name) => quoteText(name, server)).join(', ') || 'NULL';
  const texts = [sql];
  for (const text of texts) {
    const tokens = tokenise(text, lexicon);
    const namesBefore = (wanted: (next: string | undefined) => boolean): string[] =>
      tokens
        .filter((token, at) => isName(token) && wanted(tokens[at + 1]?.text))
        .map((token) => (server.foldsNames ? readName(token, lexicon).toLowerCase() : readName(token, lexicon)));
    const schemas = namesBefore((next) => next === '.');
    const calls = namesBefore((next) => next === '(');
    if (schemas.includes(GLUE_CATALOG)) sources.externalSchema ??= GLUE_CATALOG;
    if (server.isRedshift && schemas.length > 0) {
      sources.externalSchema ??= (await channel.query(externalSchemasSql(list(schemas))))[0]?.[0];
    }
    if (calls.length > 0) {
      const question = functionsSql(list(calls), list(schemas));
      const definitions = await channel.query(question);
      if (definitions.length > 0) sources.functions.push({ sql: question, definitions });
    }
    for (const [oid, definition] of await channel.query(viewsSql(list(namesBefore(() => true)), list(schemas)))) {
      // A materialized view's rows are stored in the cluster.
      if (!seen.has(oid!) && definition && !/^\s*CREATE\s+MATERIALIZED/i.test(definition)) texts.push(definition);
      seen.add(oid!);
    }
  }
  return sources;
}
