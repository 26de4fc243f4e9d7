import {
  LIMITS,
  QueryBasketError,
  type Batch,
  type DescribedColumn,
  type Statements,
} from '@querybasket/core/dialect-kit';
import type Driver from 'better-sqlite3';
import { outline, SAMPLE_ROWS, sampleOriginType, withSampledTypes, type Outline } from './describe.js';
import type { Call, Handle } from '../connect/handle.js';
import { describeOperands } from './operands.js';
import type { Reader } from './reader.js';
import { findSources } from '../catalog/sources.js';
import { toBound, type Stored } from '../values/types.js';

interface Prepared {
  key: string;
  sql: string;
  statement: Driver.Statement;
  columns: Outline[];
}

export function createStatements(handle: Handle, reader: Reader): Statements {
  // A lookup runs one statement many times, and describing it costs more than running it.
  let latest: Prepared | undefined;
  const prepare = (text: string): Prepared => {
    const key = `${handle.value<bigint>('PRAGMA schema_version')} ${text}`;
    if (latest?.key === key) return latest;
    const sources = findSources(handle, text);
    const statement = handle.db.prepare(sources.sql);
    const columns = outline(handle, sources).map((each) => ({
      ...each,
      type: each.type ?? sampleOriginType(handle, each),
    }));
    return (latest = { key, sql: sources.sql, statement, columns });
  };

  async function* run(
    call: Call,
    text: string,
    bound: Stored[],
  ): AsyncGenerator<{ columns: DescribedColumn[]; batch: Batch }> {
    const { sql, statement, columns: outlined } = await call.whenUnlocked(() => prepare(text));
    const rest = await call.whenUnlocked(() => start(handle, statement, bound));
    const sample = outlined.every(({ type }) => type) ? [] : firstRows(rest);
    const columns = withSampledTypes(sample, outlined).map((column) => ({ ...column, type: column.type ?? 'text' }));
    const next = (): Stored[] | undefined => sample.shift() ?? rest();
    for await (const batch of reader.plain(call, { sql, bound, next }, columns, LIMITS.batchRows)) {
      yield { columns, batch };
    }
  }

  return {
    check: (sql, parameterCount) =>
      handle.ask(() => {
        const { columns, sql: text } = prepare(sql);
        checkParameterCount(handle.db.prepare(text), parameterCount);
        return {
          columns: columns.every((column): column is DescribedColumn & Outline => !!column.type) ? columns : undefined,
        };
      }),
    describeOperands: (sql, parameterCount) => handle.ask(() => describeOperands(handle, sql, parameterCount)),
    run: (sql, parameters) => handle.stream((call) => run(call, sql, parameters.map(toBound))),
  };
}

function start(handle: Handle, statement: Driver.Statement, bound: Stored[]): () => Stored[] | undefined {
  if (!statement.reader) {
    statement.run(...bound);
    return () => undefined;
  }
  if (statement.readonly) return handle.openCursor(statement, bound);
  // A write commits only after its last RETURNING row, and none may be seen before it has.
  const rows = (statement.raw().all(...bound) as Stored[][]).reverse();
  return () => rows.pop();
}

function firstRows(next: () => Stored[] | undefined): Stored[][] {
  const rows: Stored[][] = [];
  for (let bytes = 0, row; rows.length < SAMPLE_ROWS && bytes < LIMITS.batchBytes && (row = next());) {
    rows.push(row);
    for (const value of row) if (typeof value === 'string' || value instanceof Uint8Array) bytes += value.length;
  }
  return rows;
}

function checkParameterCount(statement: Driver.Statement, count: number): void {
  try {
    statement.bind(...Array<null>(count).fill(null));
  } catch (cause) {
    throw new QueryBasketError('INVALID_QUERY', `The statement does not take ${count} parameters.`, {
      remedy: 'Give one value for each ? in it.',
      cause,
    });
  }
}
