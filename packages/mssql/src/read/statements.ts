import {
  QueryBasketError,
  tokenise,
  unlessRefused,
  type CheckedStatement,
  type DescribedColumn,
  type OperandType,
  type Parameter,
  type ScalarType,
  type Statements,
} from '@querybasket/core/dialect-kit';
import { statement } from '../protocol/channel.js';
import { describeStatement, type Link } from './describe.js';
import type { Result } from '../protocol/reply.js';
import { lexicon, syntax } from '../sql/syntax.js';

const CALLS = ['EXEC', 'EXECUTE'];
const TEXT = 'nvarchar(max)';

export function createStatements(link: Link, writable: boolean): Statements {
  /** A statement is often run once for each of many rows. */
  let cleared: string | undefined;

  async function describe(sql: string, parameterCount: number): Promise<DescribedColumn[] | undefined> {
    const markers = Array.from({ length: parameterCount }, (_, at) => syntax.placeholder(at + 1));
    const types = markers.length > 0 ? await inferTypes(link, sql, markers) : undefined;
    const declarations = markers.map((marker, at) => `${marker} ${types?.[at] ?? TEXT}`).join(', ');
    return describeStatement(link, sql, declarations || null);
  }

  return {
    describeOperands: async (sql, parameterCount) => (await describe(sql, parameterCount))?.map(describeOperand) ?? [],

    async check(sql, parameterCount): Promise<CheckedStatement> {
      const columns = await describe(sql, parameterCount);
      const calls = tokenise(sql, lexicon).some(({ keyword }) => CALLS.includes(keyword));
      return { columns: calls && !columns?.length ? undefined : columns };
    },

    async *run(sql, parameters): AsyncGenerator<Result, void> {
      if (!writable && sql !== cleared) refuseWrites(sql);
      cleared = sql;
      yield* link.channel.results(statement(sql, parameters));
    },
  };
}

function describeOperand({ type, native }: DescribedColumn): OperandType | undefined {
  if (native === 'sql_variant') return undefined;
  if (native === 'uniqueidentifier') return { type: 'uuid' };
  if (native.startsWith('datetimeoffset')) return { type: 'timestamptz_ns' };
  if (native === 'datetime') return { type: 'timestamp', adapt: asDatetime };
  return { type: type as ScalarType, holdsBooleans: native === 'tinyint' };
}

/**
 * A datetime that shows as .003 is 1/300 of a second, and so equals no datetime2. Text in this one form is converted to
 * a datetime under every language setting.
 */
function asDatetime(parameter: Parameter): Parameter {
  const held = parameter.type === 'timestamp' && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d\d[37]$/.test(parameter.text!);
  return held ? { type: 'text', text: parameter.text } : parameter;
}

/** Only to describe the statement. When it runs, each parameter has its value's own type. */
async function inferTypes({ channel, server }: Link, sql: string, markers: string[]): Promise<string[] | undefined> {
  // The procedure's errors may roll a transaction back.
  if (!server.describesOrigins || channel.inTransaction) return undefined;
  const rows = await unlessRefused(channel.ask(statement('EXEC sp_describe_undeclared_parameters @p1', [sql])));
  const types = markers.map((marker) => rows?.find(([, name]) => name === marker)?.[3]);
  return types.every((type) => typeof type === 'string') ? types : undefined;
}

/** The server has no read-only sessions. What a procedure does is left to the user's permissions. */
function refuseWrites(sql: string): void {
  const writes = (word: string): boolean =>
    word === 'INTO' || (lexicon.statementWords!.includes(word) && !CALLS.includes(word));
  const found = tokenise(sql, lexicon).find(({ keyword }) => writes(keyword));
  if (!found) return;
  throw new QueryBasketError('QUERY_FAILED', `The statement holds ${found.keyword}, and the connection is read-only.`, {
    remedy: 'Remove what writes.',
  });
}
