import {
  LIMITS,
  QueryBasketError,
  textReader,
  type Batch,
  type CheckedStatement,
  type DescribedColumn,
  type Parameter,
  type Statements,
} from '@querybasket/core/dialect-kit';
import type { Channel } from '../protocol/channel.js';
import type { TextRow } from '../protocol/messages.js';
import { parameterText, quoteName } from '../sql/syntax.js';

/** How an engine describes and reads results. */
export interface Results {
  check(sql: string): Promise<{ columns: DescribedColumn[]; parameterTypes: string[] }>;
  read(sql: string, columns: readonly DescribedColumn[], batchRows: number, values: TextRow): AsyncIterable<Batch>;
  /** Reads an open cursor, given its quoted name, where FETCH ALL will not do. */
  fetch?(cursor: string): AsyncIterable<{ columns: DescribedColumn[]; batch: Batch }>;
}

type Result = AsyncGenerator<{ columns: DescribedColumn[]; batch: Batch }, void>;

const isCursor = ({ native }: DescribedColumn): boolean => native === 'refcursor';

export function createStatements(channel: Channel, results: Results): Statements {
  /** A statement is often run once for each of many rows. */
  let last: { sql: string; columns: DescribedColumn[] } | undefined;

  async function* readRows(sql: string, columns: DescribedColumn[], values: TextRow): Result {
    for await (const batch of results.read(sql, columns, LIMITS.batchRows, values)) yield { columns, batch };
  }

  /** A cursor lives only as long as the transaction that opened it. */
  async function* cursorRows(sql: string, columns: DescribedColumn[], values: TextRow): Result {
    const own = !channel.inTransaction;
    if (own) await channel.begin();
    let ending: 'COMMIT' | 'ROLLBACK' = 'ROLLBACK';
    try {
      let cursor: string | null = null;
      for await (const { batch } of readRows(sql, columns, values)) {
        cursor ??= textReader(batch.vectors[columns.findIndex(isCursor)]!)(0);
      }
      if (cursor !== null) {
        const fetch = `FETCH ALL FROM ${quoteName(cursor)}`;
        yield* results.fetch?.(quoteName(cursor)) ?? readRows(fetch, (await results.check(fetch)).columns, []);
        if (!own) await channel.query(`CLOSE ${quoteName(cursor)}`);
      }
      ending = 'COMMIT';
    } finally {
      if (own && (ending === 'COMMIT' || channel.usable())) await channel.end(ending);
    }
  }

  return {
    async check(sql: string, parameterCount: number): Promise<CheckedStatement> {
      const { columns, parameterTypes } = await results.check(sql);
      if (parameterTypes.length !== parameterCount) {
        const counts = `${parameterTypes.length} parameters, and is given ${parameterCount}`;
        throw new QueryBasketError('INVALID_QUERY', `The statement takes ${counts}.`, {
          remedy: 'Give one value for each placeholder.',
        });
      }
      last = { sql, columns };
      return { columns: columns.some(isCursor) ? undefined : columns, parameterTypes };
    },

    async *run(sql: string, parameters: readonly Parameter[]): Result {
      const values = parameters.map(parameterText);
      const { columns } = last?.sql === sql ? last : await results.check(sql);
      last = undefined;
      yield* (columns.some(isCursor) ? cursorRows : readRows)(sql, columns, values);
      last = { sql, columns };
    },
  };
}
