// The server's own list of dependencies needs VIEW DEFINITION on the whole database, and omits built-in functions.
// So a query's names are followed through the text of its views.
import {
  findHazards,
  isName,
  readName,
  tokenise,
  type Inspection,
  type TableName,
  type Token,
} from '@querybasket/core/dialect-kit';
import { statement } from '../protocol/channel.js';
import type { Link } from '../read/describe.js';
import { dottedName, findMentions, type Mention } from '../sql/names.js';
import { lexicon, quoted } from '../sql/syntax.js';

/** What a query reads. Reasons are clauses. */
export interface Findings extends Inspection {
  tables: TableName[];
  /** The columns of those tables that dynamic data masking may hide. */
  masked: string[];
  /** The tables, views, functions and synonyms that it was found to use. */
  objects: TableName[];
  /** A function that may read tables. Each statement in one is versioned by itself under READ_COMMITTED_SNAPSHOT. */
  readingFunction?: string;
  /** It may read more than `tables`. */
  incomplete?: boolean;
  /** It reads an object that this user cannot look into. */
  unseen?: boolean;
  /** The server may report a column's origin although the column holds other values, or compares differently. */
  blursOrigins?: boolean;
  /** Why a snapshot would not hold for it. */
  outsideSnapshots?: string;
}

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const VARYING_CALLS = words(`RAND NEWID NEWSEQUENTIALID CRYPT_GEN_RANDOM GETDATE GETUTCDATE SYSDATETIME SYSUTCDATETIME
  SYSDATETIMEOFFSET ENCRYPTBYKEY ENCRYPTBYPASSPHRASE ENCRYPTBYCERT ENCRYPTBYASYMKEY IDENT_CURRENT
  MIN_ACTIVE_ROWVERSION CURRENT_TRANSACTION_ID CHANGE_TRACKING_CURRENT_VERSION CONNECTIONPROPERTY`);
const CLOCK_WORDS = words('CURRENT_TIMESTAMP CURRENT_DATE');
/** Aggregate functions that core's own list lacks. */
const AGGREGATES = words('VAR VARP STDEVP CHECKSUM_AGG APPROX_COUNT_DISTINCT APPROX_PERCENTILE_CONT PRODUCT PIVOT');
const OTHER_SOURCES = words('OPENQUERY OPENROWSET OPENDATASOURCE CONTAINS CONTAINSTABLE FREETEXT FREETEXTTABLE');
const ISOLATION_HINTS = words(`NOLOCK READUNCOMMITTED READCOMMITTED READCOMMITTEDLOCK READPAST REPEATABLEREAD
  SERIALIZABLE HOLDLOCK UPDLOCK XLOCK TABLOCKX`);

const BLURRING_WORDS = words('COLLATE UNION INTERSECT EXCEPT UNPIVOT');
/** After any other word, a subquery may be a value. */
const BEFORE_ROWS = words('FROM JOIN APPLY AS IN EXISTS');

const OBJECT = `
DECLARE @id int = COALESCE(OBJECT_ID(@p1), OBJECT_ID(@p2));
SELECT SCHEMA_NAME(o.schema_id) AS schema_name, o.name, RTRIM(o.type) AS kind,
  COALESCE(OBJECT_DEFINITION(@id), s.base_object_name) AS definition,
  OBJECTPROPERTY(@id, 'IsDeterministic') AS is_deterministic,
  OBJECTPROPERTY(@id, 'TableIsMemoryOptimized') AS in_memory, c.name AS varying_column
FROM sys.objects o
LEFT JOIN sys.synonyms s ON s.object_id = @id
LEFT JOIN sys.computed_columns c ON c.object_id = @id AND COLUMNPROPERTY(@id, c.name, 'IsDeterministic') = 0
WHERE o.object_id = @id`;

/** A computed column is masked if what it is computed from is. */
const TRAITS = `
SELECT t.is_external, c.name AS masked_column
FROM sys.tables t LEFT JOIN sys.columns c ON c.object_id = t.object_id AND (c.is_masked = 1 OR c.is_computed = 1)
  AND EXISTS (SELECT 1 FROM sys.masked_columns m WHERE m.object_id = t.object_id)
WHERE t.object_id = OBJECT_ID(@p1)`;

export function inspectQuery(link: Link, sql: string): Promise<Findings> {
  return inspectTokens(link, tokenise(sql, lexicon));
}

/** `callers` are the functions within which the tokens stand, the innermost last. */
async function inspectTokens(link: Link, all: readonly Token[], callers: readonly TableName[] = []): Promise<Findings> {
  const { channel, server } = link;
  const findings: Findings = { tables: [], masked: [], objects: [] };
  const followed = new Set(callers.map(quoted));
  const unknown = (reason: string): void => {
    findings.unrepeatable ??= reason;
    findings.incomplete = findings.blursOrigins = true;
  };

  const outside = (reason: string): void => {
    findings.outsideSnapshots ??= reason;
    unknown(reason);
  };

  /** `schema` is that of the view whose text this is. */
  async function read(tokens: readonly Token[], schema?: string): Promise<void> {
    noteWords(tokens, findings);
    const mentions = new Map(findMentions(tokens).map((mention) => [JSON.stringify(mention), mention]));
    for (const mention of mentions.values()) await follow(mention, tokens, schema);
  }

  async function follow({ parts, mustExist }: Mention, tokens: readonly Token[], within?: string): Promise<void> {
    const label = parts.join('.');
    const [name, schema, database] = parts.toReversed() as [string, string?, string?];
    if (parts.length > 3 || (database && database.toLowerCase() !== server.database.toLowerCase())) {
      // The methods of xml and spatial values are called through dotted names too.
      if (!mustExist && /^(value|query|exist|nodes|ST[A-Z]\w+|ToString)$/.test(name)) return;
      return outside(`${label} is in another database`);
    }
    const candidates = schema
      ? [[schema, name]]
      : within
        ? [
            [within, name],
            ['dbo', name],
          ]
        : [[name]];
    const rows = await channel.ask(statement(OBJECT, [quoted(candidates[0]!), quoted(candidates.at(-1)!)]));
    findings.unseen ||= rows.length === 0 ? mustExist : /^(V|IF)$/.test(rows[0]![2]!) && !rows[0]![3];
    if (rows.length === 0) return mustExist || schema === 'sys' ? unknown(`${label} cannot be examined`) : undefined;

    const [ownSchema, ownName, kind, definition, deterministic, inMemory] = rows[0]!;
    const found = [ownSchema!, ownName!];
    const varying = rows.map((row) => row[6]).find((column) => column && mayRead(tokens, column));
    if (varying) findings.unrepeatable ??= `the computed column ${varying} is not deterministic`;
    if (followed.has(quoted(found))) return;
    followed.add(quoted(found));
    findings.objects.push(found);

    if (kind === 'U') {
      findings.tables.push(found);
      if (inMemory === '1') findings.outsideSnapshots ??= `${label} is memory-optimised`;
      const traits = server.hasMasks ? await channel.ask(statement(TRAITS, [quoted(found)])) : [];
      if (traits[0]?.[0] === 'true') outside(`${label} is an external table`);
      findings.masked.push(...traits.flatMap(([, column]) => column ?? []));
    } else if (kind === 'ET') {
      outside(`${label} is an external table`);
    } else if (kind === 'AF') {
      findings.wholeWork ??= `every page would repeat the aggregate ${label}`;
    } else if (kind === 'SN' && definition) {
      await follow({ parts: dottedName(tokenise(definition, lexicon), 0).parts, mustExist: true }, tokens);
    } else if (kind === 'V' || kind === 'IF') {
      if (!definition) return unknown(`the definition of ${label} is not visible to this user`);
      const body = tokeniseBody(definition, kind === 'V' ? 'AS' : 'RETURN');
      const { unrepeatable, wholeWork } = findHazards(body);
      findings.unrepeatable ??= unrepeatable && `in ${label}, ${unrepeatable}`;
      findings.wholeWork ??= wholeWork && `through ${label}, ${wholeWork}`;
      await read(body, ownSchema!);
    } else {
      // Even a deterministic function may read tables.
      findings.incomplete = true;
      if (deterministic !== '1') unknown(`${label} is not known to be deterministic`);
      const inner = definition
        ? await inspectTokens(link, tokeniseBody(definition, 'RETURNS'), [...callers, found])
        : undefined;
      findings.outsideSnapshots ??= inner?.outsideSnapshots && `in ${label}, ${inner.outsideSnapshots}`;
      if (!inner || inner.tables.length > 0 || inner.readingFunction || inner.unseen)
        findings.readingFunction ??= label;
    }
  }

  await read(all, callers.at(-1)?.[0]);
  return findings;
}

function noteWords(tokens: readonly Token[], findings: Findings): void {
  tokens.forEach(({ keyword, text, depth }, at) => {
    const next = tokens[at + 1];
    const called = next?.keyword === '(';
    if ((called && VARYING_CALLS.has(keyword)) || CLOCK_WORDS.has(keyword))
      findings.unrepeatable ??= `it calls ${text}`;
    if (keyword === '@' && next?.keyword === '@') findings.unrepeatable ??= `it reads @@${tokens[at + 2]?.text}`;
    if (keyword === 'NEXT' && next?.keyword === 'VALUE') findings.unrepeatable ??= 'it draws from a sequence';
    if (called && AGGREGATES.has(keyword)) findings.wholeWork ??= `every page would repeat its ${keyword}`;
    const subquery = at > 0 && keyword === '(' && next?.keyword === 'SELECT';
    if (BLURRING_WORDS.has(keyword) || (subquery && !BEFORE_ROWS.has(tokens[at - 1]!.keyword))) {
      findings.blursOrigins = true;
    }
    if (depth > 0 && ISOLATION_HINTS.has(keyword)) findings.outsideSnapshots ??= `it has the hint ${keyword}`;
    if (called && OTHER_SOURCES.has(keyword)) {
      findings.unrepeatable ??= `${keyword} reads from outside the tables`;
      findings.outsideSnapshots ??= `${keyword} reads from outside the tables`;
    }
  });
}

function mayRead(tokens: readonly Token[], column: string): boolean {
  return tokens.some(
    (token) =>
      token.keyword === '*' || (isName(token) && readName(token, lexicon).toLowerCase() === column.toLowerCase()),
  );
}

/** What follows the word that ends the head of a CREATE statement. */
function tokeniseBody(definition: string, word: string): Token[] {
  const last = tokenise(definition, lexicon).find(({ text, depth }) => depth === 0 && text.toUpperCase() === word);
  return tokenise(definition.slice(last?.end), lexicon);
}
