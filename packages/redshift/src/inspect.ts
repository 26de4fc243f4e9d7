import {
  hasCode,
  isName,
  outlineQuery,
  readName,
  tokenise,
  unlessRefused,
  type Inspection,
  type Lexicon,
} from '@querybasket/core/dialect-kit';
import type { Channel } from '@querybasket/postgres/internal';
import type { Server } from './server.js';
import { findSources } from './sources.js';
import { quoteText } from './syntax.js';

/** Clocks, random values and session state. Those in the first pattern need no brackets. */
const UNREPEATABLE_WORD =
  /^(SYSDATE|CURRENT_DATE|CURRENT_TIME|CURRENT_TIMESTAMP|LOCALTIME|LOCALTIMESTAMP|APPROXIMATE)$/i;
const UNREPEATABLE_CALL =
  /^(RANDOM|GETDATE|NOW|TIMEOFDAY|AGE|\w+_TIMESTAMP(?<!TO_TIMESTAMP)|ANY_VALUE|PG_BACKEND_PID|PG_LAST_\w+|SLICE_NUM)$/i;
/** A time such as 'now' is read as the statement is parsed. */
const MOVING_TIME = /^'\s*(now|today|tomorrow|yesterday)\s*'$/i;
const WHOLE_WORK = /^(CONNECT|PIVOT|RECURSIVE|WITHIN|HLL|HLL_CREATE_SKETCH|HLL_COMBINE)$/;

/** Names are matched in every schema, which errs towards one stream. Built-in functions are often only STABLE. */
const functionsSql = (names: string): string => `
SELECT p.proname, CASE WHEN a.aggfnoid IS NULL THEN 'f' ELSE 'a' END
FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
LEFT JOIN pg_catalog.pg_aggregate a ON a.aggfnoid = p.oid
WHERE p.proname IN (${names})
  AND (a.aggfnoid IS NOT NULL OR p.provolatile = 'v' OR (p.provolatile = 's' AND n.nspname <> 'pg_catalog'))`;

const viewsSql = (names: string): string => `
SELECT c.oid, c.relname, pg_catalog.pg_get_viewdef(c.oid)
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'v' AND c.relname IN (${names}) AND n.nspname <> 'information_schema'`;

export interface Inspector {
  channel: Channel;
  server: Server;
  lexicon: Lexicon;
}

export async function inspect(inspector: Inspector, sql: string): Promise<Inspection> {
  const { externalSchema } = await findSources(inspector, sql);
  return {
    ...(await examine(inspector, sql, 'it', new Set())),
    ...(externalSchema && { unrepeatable: `it reads the external schema ${externalSchema}` }),
    estimatedRows: await estimateRows(inspector.channel, sql),
  };
}

/** Looks at a query's words, then at the functions and views that they name. */
async function examine(inspector: Inspector, sql: string, subject: string, seen: Set<string>): Promise<Inspection> {
  const { channel, server, lexicon } = inspector;
  const tokens = tokenise(sql, lexicon);
  const isCall = (at: number): boolean => tokens[at + 1]?.text === '(';
  const moving = tokens.find(
    ({ text }, at) =>
      UNREPEATABLE_WORD.test(text) || MOVING_TIME.test(text) || (isCall(at) && UNREPEATABLE_CALL.test(text)),
  );
  if (moving) return { unrepeatable: `${subject} uses ${moving.text}` };

  const lookUp = async (buildSql: (names: string) => string, calls: boolean): Promise<string[][]> => {
    const names = tokens
      .filter((token, at) => isName(token) && isCall(at) === calls)
      .map((token) => (server.foldsNames ? readName(token, lexicon).toLowerCase() : readName(token, lexicon)));
    return names.length > 0
      ? channel.query(buildSql([...new Set(names)].map((name) => quoteText(name, server)).join(', ')))
      : [];
  };
  const functions = await lookUp(functionsSql, true);
  const volatile = functions.find(([, kind]) => kind === 'f')?.[0];
  const repeated =
    functions.find(([, kind]) => kind === 'a')?.[0] ?? tokens.find(({ keyword }) => WHOLE_WORK.test(keyword))?.keyword;
  const found: Inspection = {
    unrepeatable: volatile && `${subject} calls ${volatile}(), which is not IMMUTABLE`,
    wholeWork: repeated && `every page would repeat the work of ${repeated}`,
  };
  for (const [oid, name, definition] of await lookUp(viewsSql, false)) {
    if (found.unrepeatable || seen.has(oid!)) continue;
    const inner = await examineView(inspector, `the view ${name}`, definition ?? '', seen.add(oid!));
    found.unrepeatable = inner.unrepeatable;
    found.wholeWork ??= inner.wholeWork;
  }
  return found;
}

async function examineView(
  inspector: Inspector,
  subject: string,
  definition: string,
  seen: Set<string>,
): Promise<Inspection> {
  try {
    const { unrepeatable, wholeWork, text } = outlineQuery(definition, inspector.lexicon);
    if (unrepeatable) return { unrepeatable: `in ${subject}, ${unrepeatable}` };
    const inner = await examine(inspector, text, subject, seen);
    return { ...inner, wholeWork: wholeWork ?? inner.wholeWork };
  } catch (error) {
    // A late-binding or materialised view is shown as the statement that made it.
    if (hasCode(error, 'INVALID_QUERY')) return { unrepeatable: `${subject} cannot be examined` };
    throw error;
  }
}

/** Skipped inside a snapshot, because a refused EXPLAIN would abort its transaction. */
async function estimateRows(channel: Channel, sql: string): Promise<number | undefined> {
  if (channel.inTransaction) return undefined;
  const plan = await unlessRefused(channel.query(`EXPLAIN ${sql}`));
  const rows = /\brows=(\d+)/.exec(plan?.[0]?.[0] ?? '')?.[1];
  return rows === undefined ? undefined : Number(rows);
}
