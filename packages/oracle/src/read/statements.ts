import {
  LIMITS,
  QueryBasketError,
  tokenise,
  type Batch,
  type CheckedStatement,
  type DescribedColumn,
  type OperandType,
  type Parameter,
  type ScalarType,
  type Statements,
  type Token,
} from '@querybasket/core/dialect-kit';
import oracledb, { type BindParameter } from 'oracledb';
import { createBinding } from '../sql/parameters.js';
import {
  readBatches,
  describe,
  execute,
  openQuery,
  describeCursor,
  type Cursor,
  type Reading,
  type Rows,
} from './results.js';
import { lexicon } from '../sql/syntax.js';

const CURSOR = 'qb_cursor';
const WRITE_WORDS = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];
const BLOCK_WORDS = ['BEGIN', 'DECLARE', '<'];
/** Before version 23, a table has no other place for true and false. */
const FLAG = /^NUMBER(?:\(1,0\))?$/;

interface Outline {
  /** Anything that is none of the first three may commit by itself, as DDL does. */
  kind: 'query' | 'write' | 'procedure' | 'other';
  /** The text around its placeholders. */
  pieces: string[];
  /** For each placeholder, the index of its parameter. Undefined for the cursor that a procedure opens. */
  markers: (number | undefined)[];
}

function outlineStatement(sql: string, parameterCount: number): Outline {
  const all = tokenise(sql, lexicon);
  const first = all.find(({ keyword }) => keyword !== '(')?.keyword ?? '';
  // PL/SQL needs its last semicolon, and SQL must not have one.
  const tokens = BLOCK_WORDS.includes(first) ? all : all.slice(0, all.findLastIndex(({ text }) => text !== ';') + 1);
  const kind = classifyStatement(first, tokens);
  const found = tokens.filter((token) => token.kind === 'placeholder' && /^:(\d+|cursor)$/i.test(token.text));
  const markers = found.map(({ text }) => (/\d/.test(text) ? Number(text.slice(1)) - 1 : undefined));
  const taken = new Set(markers.filter((marker) => marker !== undefined));
  if (taken.size !== parameterCount || [...taken].some((at) => at < 0 || at >= parameterCount)) {
    throw new QueryBasketError('INVALID_QUERY', `The statement's placeholders do not match ${parameterCount} values.`, {
      remedy: 'Give one value for each placeholder.',
    });
  }
  const ends = [...found.map(({ start }) => start), tokens.at(-1)?.end ?? 0];
  return { kind, markers, pieces: ends.map((end, at) => sql.slice(found[at - 1]?.end ?? 0, end)) };
}

function classifyStatement(first: string, tokens: readonly Token[]): Outline['kind'] {
  if (first === 'CALL' || BLOCK_WORDS.includes(first)) return 'procedure';
  if (first !== 'SELECT' && first !== 'WITH') return WRITE_WORDS.includes(first) ? 'write' : 'other';
  const locks = tokens.some(({ keyword }, at) => keyword === 'FOR' && tokens[at + 1]?.keyword === 'UPDATE');
  return locks ? 'write' : 'query';
}

function renderText({ pieces, markers }: Outline, expression: (marker: string, at: number) => string): string {
  const filled = markers.map((at) => (at === undefined ? `:${CURSOR}` : expression(`:qb_${at}`, at)));
  return pieces.map((piece, at) => piece + (filled[at] ?? '')).join('');
}

export function createStatements(reading: Reading, writable: boolean): Statements {
  const { link, server } = reading;

  async function open(outline: Outline, parameters: readonly Parameter[]): Promise<Rows | undefined> {
    const bindings = parameters.map(({ type }) => createBinding(type, server.unicode));
    const sql = renderText(outline, (marker, at) => bindings[at]!.expression(marker));
    const binds: Record<string, BindParameter> = Object.fromEntries(
      bindings.map((binding, at) => [`qb_${at}`, { type: binding.type, val: binding.value(parameters[at]!.text) }]),
    );
    if (outline.kind === 'query') return openQuery(reading, sql, binds, true);
    if (outline.markers.includes(undefined)) binds[CURSOR] = { dir: oracledb.BIND_OUT, type: oracledb.DB_TYPE_CURSOR };
    const { resultSet, outBinds, implicitResults = [] } = await execute(link, sql, binds, true);
    const given = [resultSet, (outBinds as Record<string, unknown> | undefined)?.[CURSOR], ...implicitResults];
    const [first, ...others] = given.filter(Boolean) as Cursor[];
    for (const other of others) await link.tidy(() => other.close());
    return first && describeCursor(reading, first);
  }

  return {
    async check(sql: string, parameterCount: number): Promise<CheckedStatement> {
      const outline = outlineStatement(sql, parameterCount);
      // To parse DDL is to run it.
      if (outline.kind === 'other') return { columns: [] };
      const columns = await describe(
        reading,
        renderText(outline, (marker) => marker),
      );
      return { columns: outline.kind === 'procedure' ? undefined : columns };
    },

    async describeOperands(sql: string, parameterCount: number): Promise<OperandType[]> {
      const outline = outlineStatement(sql, parameterCount);
      if (outline.kind !== 'query') return [];
      const columns = await describe(
        reading,
        renderText(outline, (marker) => marker),
      );
      return columns.map(({ type, native }) => ({ type: type as ScalarType, holdsBooleans: FLAG.test(native) }));
    },

    async *run(sql, parameters): AsyncGenerator<{ columns: DescribedColumn[]; batch: Batch }, void> {
      const outline = outlineStatement(sql, parameters.length);
      if (!writable && (outline.kind === 'write' || outline.kind === 'other')) {
        throw new QueryBasketError('QUERY_FAILED', 'The statement writes or locks, and the connection is read-only.', {
          remedy: 'Give a query or call a procedure, or allow writes.',
        });
      }
      const end = link.beginStatement();
      let unfinished = outline.kind !== 'query' && !link.holding;
      try {
        if (unfinished && !writable) await link.query('SET TRANSACTION READ ONLY');
        const rows = await open(outline, parameters);
        if (rows)
          for await (const batch of readBatches(link, rows, LIMITS.batchRows)) yield { columns: rows.columns, batch };
        // Only now, as a commit empties the temporary tables that a procedure's cursor may read.
        if (unfinished && writable) {
          await link.call((driver) => driver.commit());
          unfinished = false;
        }
      } finally {
        if (unfinished) await link.tidy((driver) => driver.rollback());
        end();
      }
    },
  };
}
