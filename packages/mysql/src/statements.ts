import {
  LIMITS,
  nameOf,
  QueryBasketError,
  tokenise,
  type CheckedStatement,
  type Lexicon,
  type Parameter,
  type Statements,
} from '@querybasket/core/internal';
import type { Describer } from './describe.js';
import { unrepresentable } from './errors.js';
import { epochText, localText } from './parameters.js';
import { prepareQuery, type Query, type Result } from './results.js';
import type { Server } from './server.js';
import { isRoutine } from './sources.js';
import { assertNoneZeroed, hasDates } from './zeroed-dates.js';

export function statementsOf(server: Server, describer: Describer, lexicon: Lexicon): Statements {
  /** A statement is often run once for each of many rows. */
  let last: { sql: string; query: Query; types: (string | undefined)[] } | undefined;

  return {
    async check(sql: string, parameterCount: number): Promise<CheckedStatement> {
      const description = await describer.describe(sql);
      assertCount(description.parameterCount, parameterCount);
      const [first, name, dot, second] = tokenise(sql, lexicon);
      if (first?.keyword !== 'CALL') return { columns: description.columns };
      // Preparing a CALL does not look for the procedure.
      const procedure = (dot?.keyword === '.' ? [name!, second!] : [name!]).map((part) => nameOf(part, lexicon));
      if (await isRoutine(server, 'PROCEDURE', procedure)) return { columns: undefined };
      throw new QueryBasketError(
        'QUERY_FAILED',
        `There is no procedure ${procedure.join('.')} that this account may call.`,
        {
          remedy: 'Check its name, and grant EXECUTE on it.',
        },
      );
    },

    async *run(sql: string, parameters: readonly Parameter[]): AsyncGenerator<Result, void> {
      // MySQL keeps the types of an earlier run, and would read text as a number once it has been given one.
      const types = parameters.map(({ type, text }, at) => (text === null ? last?.types[at] : type));
      if (last?.sql !== sql || last.types.some((type, at) => type !== undefined && type !== types[at])) {
        last?.query.release();
        last = undefined;
        last = { sql, query: await prepareQuery(server, sql), types };
      }
      last.types = types;
      assertCount(last.query.parameterCount, parameters.length);
      yield* last.query.run(await onSessionClock(server, parameters), LIMITS.batchRows);
      if (hasDates(last.query.fields)) await assertNoneZeroed(server);
    },
  };
}

function assertCount(taken: number, given: number): void {
  if (taken === given) return;
  throw new QueryBasketError('INVALID_QUERY', `The statement takes ${taken} parameters, and is given ${given}.`, {
    remedy: 'Give one value for each placeholder.',
  });
}

/** The protocol has no instants, so each is bound as the time on the session's clock. */
async function onSessionClock({ channel, zoneOffset }: Server, parameters: readonly Parameter[]): Promise<Parameter[]> {
  const local = async (instant: string): Promise<string> => {
    const epoch = zoneOffset === undefined ? epochText(instant) : undefined;
    if (!epoch) return localText(instant, zoneOffset);
    const clock = `CAST(FROM_UNIXTIME(${epoch}) AS DATETIME(6))`;
    const [[text, exact] = []] = await channel.query(`SELECT ${clock}, UNIX_TIMESTAMP(${clock}) = ${epoch}`);
    if (exact === '1') return text!;
    throw unrepresentable(
      `The session's clock shows ${instant} as ${text}, which the server takes for another instant.`,
      "Set time_zone to '+00:00' in the session settings.",
    );
  };
  const bound: Parameter[] = [];
  for (const { type, text } of parameters) {
    bound.push({ type, text: text !== null && type.startsWith('timestamptz') ? await local(text) : text });
  }
  return bound;
}
