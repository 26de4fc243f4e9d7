import { hasCode, outlineQuery, tokenise, type Inspection, type Token } from '@querybasket/core/dialect-kit';
import type { Link } from '../protocol/link.js';
import { findMentions } from '../sql/mentions.js';
import { listCandidates, listTableCandidates, resolve, type DatabaseObject, type ObjectName } from './objects.js';
import type { Reading } from '../read/results.js';
import { lexicon } from '../sql/syntax.js';

/** Clocks, random values, sequences and session state. */
const UNREPEATABLE =
  /^(SYSDATE|SYSTIMESTAMP|CURRENT_DATE|CURRENT_TIMESTAMP|LOCALTIMESTAMP|SYS_GUID|DBMS_RANDOM|NEXTVAL|CURRVAL|SYS_CONTEXT|USERENV|ORA_ROWSCN)$/i;
/** These are also likely names of columns. */
const UNREPEATABLE_CALL = /^(UUID|ANY_VALUE|STATS_MODE|APPROX_\w+)$/i;
const WHOLE_WORK =
  /^(CONNECT|MODEL|PIVOT|MATCH_RECOGNIZE|COLLECT|WITHIN|CORR\w*|COVAR_\w+|REGR_\w+|STATS_\w+|BIT_\w+_AGG|CHECKSUM|KURTOSIS_\w+|SKEWNESS_\w+)$/;
const CALLABLE = ['FUNCTION', 'PACKAGE', 'OPERATOR', 'TYPE'];
/** The package of the built-in functions, and a type whose methods only read their argument. */
const CLEARED = ['SYS.STANDARD', 'SYS.XMLTYPE', 'SYS.DBMS_LOB'];

const VIEW_TEXT = 'SELECT text FROM all_views WHERE owner = :1 AND view_name = :2';
/** Unlike ALL_OBJECTS, it also lists what this user has no right to. */
const VIEW_PARTS = `
SELECT referenced_owner, referenced_name, referenced_type, referenced_link_name FROM all_dependencies
WHERE owner = :1 AND name = :2 AND type = 'VIEW' AND referenced_type <> 'NON-EXISTENT'`;
const FUNCTION = 'SELECT p.deterministic, p.aggregate FROM all_procedures p WHERE p.owner = :1 AND p.object_name = :2';
const EXTERNAL = 'SELECT 1 FROM all_external_tables WHERE owner = :1 AND table_name = :2';

/** Looks at the query's words, then at the views and functions that they name. */
export async function inspect({ link, server }: Reading, sql: string): Promise<Inspection> {
  const tokens = tokenise(sql, lexicon);
  const found = byWords(tokens, 'it');
  if (found.unrepeatable) return found;
  const lookups = findMentions(tokens).flatMap(({ name, inFrom }) => [
    ...(inFrom ? [{ places: listTableCandidates(name, server.schema), inFrom }] : []),
    { places: listCandidates(name[0]!, server.schema), inFrom: false },
    ...(name.length > 1 ? [{ places: listTableCandidates(name, server.schema), inFrom: false }] : []),
  ]);
  const objects = await resolve(
    link,
    lookups.map(({ places }) => places),
  );
  const pending = objects.filter((object, at) => object && (lookups[at]!.inFrom || CALLABLE.includes(object.type)));
  const seen = new Set(CLEARED);
  for (const object of pending as DatabaseObject[]) {
    const label = `${object.owner}.${object.name}`;
    if (seen.has(label)) continue;
    seen.add(label);
    const { parts = [], ...more } = await examine(link, object, label);
    found.wholeWork ??= more.wholeWork;
    if (more.unrepeatable) return { ...found, unrepeatable: more.unrepeatable };
    pending.push(...parts);
  }
  return found;
}

function byWords(tokens: readonly Token[], subject: string): Inspection {
  const unrepeatable = tokens.find(
    ({ kind, text }, at) =>
      kind === 'word' && (UNREPEATABLE.test(text) || (UNREPEATABLE_CALL.test(text) && tokens[at + 1]?.text === '(')),
  );
  const remote = tokens.some(({ keyword }) => keyword === '@');
  const wholeWork = tokens.find(
    ({ keyword }, at) =>
      WHOLE_WORK.test(keyword) && /^(\(|BY|GROUP|XML|DIMENSION|PARTITION|RETURN)$/.test(tokens[at + 1]?.keyword ?? ''),
  );
  return {
    unrepeatable: unrepeatable
      ? `${subject} uses ${unrepeatable.text.toUpperCase()}`
      : remote
        ? `${subject} reads over a database link`
        : undefined,
    wholeWork: wholeWork && `every page would repeat the work of ${wholeWork.keyword}`,
  };
}

type Findings = Inspection & { parts?: DatabaseObject[] };

async function examine(link: Link, { owner, name, type }: DatabaseObject, label: string): Promise<Findings> {
  const place: ObjectName = [owner, name];
  const uncleared = { unrepeatable: `it uses ${label}, which is not known to give the same result each time` };
  switch (type) {
    case 'TABLE':
    case 'MATERIALIZED VIEW': {
      const external = (await link.query(EXTERNAL, [...place])).length > 0;
      return external ? { unrepeatable: `${label} is an external table, which no snapshot covers` } : {};
    }
    case 'FUNCTION': {
      const [deterministic, aggregate] = (await link.query(FUNCTION, [...place]))[0] ?? [];
      const wholeWork = aggregate === 'YES' ? `every page would repeat the aggregate ${label}` : undefined;
      return { ...(deterministic === 'YES' ? {} : uncleared), wholeWork };
    }
    case 'SYNONYM': {
      const [target] = await resolve(link, [[place]]);
      // A synonym that cannot be followed stands for itself, and has been seen already.
      return target && !['HIDDEN', 'REMOTE'].includes(target.type) ? { parts: [target] } : uncleared;
    }
    case 'VIEW':
      return (await examineView(link, place, label)) ?? uncleared;
    default:
      return uncleared;
  }
}

async function examineView(link: Link, place: ObjectName, label: string): Promise<Findings | undefined> {
  const text = (await link.query(VIEW_TEXT, [...place]))[0]?.[0];
  if (!text) return undefined;
  try {
    const { unrepeatable, wholeWork } = outlineQuery(text, lexicon);
    const words = byWords(tokenise(text, lexicon), `the view ${label}`);
    const parts = await link.query<[string, string, string, string | null]>(VIEW_PARTS, [...place]);
    return {
      unrepeatable: words.unrepeatable ?? (unrepeatable && `in the view ${label}, ${unrepeatable}`),
      wholeWork: wholeWork ?? words.wholeWork,
      parts: parts.map(([owner, name, type, remote]) => ({ owner, name, type: remote === null ? type : 'REMOTE' })),
    };
  } catch (error) {
    if (hasCode(error, 'INVALID_QUERY')) return undefined;
    throw error;
  }
}
