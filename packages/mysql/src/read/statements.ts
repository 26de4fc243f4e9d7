import {
  LIMITS,
  QueryBasketError,
  readName,
  tokenise,
  unrepresentable,
  type BoundParameter,
  type CheckedStatement,
  type Lexicon,
  type OperandType,
  type Parameter,
  type Statements,
} from '@querybasket/core/dialect-kit';
import type { Describer } from './describe.js';
import { assertNoneMisread, describeArguments, describeOperand } from './operands.js';
import { epochText, localText } from '../sql/parameters.js';
import { prepareQuery, type Query, type Result } from './results.js';
import type { Server } from '../connect/server.js';
import { isRoutine } from '../catalog/sources.js';
import { assertNoHarmfulWarning } from './warnings.js';
import { hasDates } from './zeroed-dates.js';

const WRITES = ['INSERT', 'REPLACE', 'UPDATE', 'DELETE', 'WITH'];

export function createStatements(server: Server, describer: Describer, lexicon: Lexicon): Statements {
  /** A statement is often run once for each of many rows. */
  let last: { sql: string; query: Query; types: (string | undefined)[] } | undefined;

  return {
    async check(sql: string, parameterCount: number): Promise<CheckedStatement> {
      const description = await describer.describe(sql);
      assertCount(description.parameterCount, parameterCount);
      const procedure = calledProcedure(sql, lexicon);
      if (!procedure) return { columns: description.columns };
      // Preparing a CALL does not look for the procedure.
      if (await isRoutine(server, 'PROCEDURE', procedure)) return { columns: undefined };
      throw new QueryBasketError(
        'QUERY_FAILED',
        `There is no procedure ${procedure.join('.')} that this account may call.`,
        {
          remedy: 'Check its name, and grant EXECUTE on it.',
        },
      );
    },

    async describeOperands(sql: string): Promise<(OperandType | undefined)[]> {
      const procedure = calledProcedure(sql, lexicon);
      if (procedure) return describeArguments(server, procedure);
      return (await server.channel.describe(sql)).fields.map(describeOperand);
    },

    async *run(sql: string, parameters: readonly BoundParameter[]): AsyncGenerator<Result, void> {
      // MySQL keeps the types of an earlier run, and would read text as a number once it has been given one.
      const types = parameters.map(({ type, text }, at) => (text === null ? last?.types[at] : type));
      if (last?.sql !== sql || last.types.some((type, at) => type !== undefined && type !== types[at])) {
        last?.query.release();
        last = undefined;
        last = { sql, query: await prepareQuery(server, sql), types };
      }
      last.types = types;
      assertCount(last.query.parameterCount, parameters.length);
      const { channel } = server;
      const unchecked = parameters.some((parameter) => parameter.unchecked);
      // Outside strict mode, a write that misreads a parameter would be committed before its warning is seen.
      let undoable = unchecked && !channel.outcome.inTransaction && WRITES.includes(tokenise(sql, lexicon)[0]!.keyword);
      try {
        if (undoable) await channel.query('START TRANSACTION');
        yield* last.query.run(await onSessionClock(server, parameters), LIMITS.batchRows);
        const warned = channel.outcome.warnings > 0;
        await assertNoHarmfulWarning(server, hasDates(last.query.fields));
        if (unchecked && warned) await assertNoneMisread(server, parameters);
        if (undoable) await channel.query('COMMIT');
        undoable = false;
      } finally {
        if (undoable) await channel.restore('ROLLBACK');
      }
    },
  };
}

function calledProcedure(sql: string, lexicon: Lexicon): string[] | undefined {
  const [first, name, dot, second] = tokenise(sql, lexicon);
  if (first?.keyword !== 'CALL') return undefined;
  return (dot?.keyword === '.' ? [name!, second!] : [name!]).map((part) => readName(part, lexicon));
}

function assertCount(taken: number, given: number): void {
  if (taken === given) return;
  throw new QueryBasketError('INVALID_QUERY', `The statement takes ${taken} parameters, and is given ${given}.`, {
    remedy: 'Give one value for each placeholder.',
  });
}

/** The protocol has no time zones, so each timestamptz is bound as the session's local time. */
async function onSessionClock({ channel, zoneOffset }: Server, parameters: readonly Parameter[]): Promise<Parameter[]> {
  const local = async (timestamp: string): Promise<string> => {
    const epoch = zoneOffset === undefined ? epochText(timestamp) : undefined;
    if (!epoch) return localText(timestamp, zoneOffset);
    const clock = `CAST(FROM_UNIXTIME(${epoch}) AS DATETIME(6))`;
    const [[text, exact] = []] = await channel.query(`SELECT ${clock}, UNIX_TIMESTAMP(${clock}) = ${epoch}`);
    if (exact === '1') return text!;
    throw unrepresentable(
      `The session's clock shows ${timestamp} as ${text}, which the server reads as another point in time.`,
      "Set time_zone to '+00:00' in the session settings.",
    );
  };
  const bound: Parameter[] = [];
  for (const { type, text } of parameters) {
    bound.push({ type, text: text !== null && type.startsWith('timestamptz') ? await local(text) : text });
  }
  return bound;
}
