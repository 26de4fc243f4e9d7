import {
  diagnosed,
  DIAGNOSES,
  getMessage,
  QueryBasketError,
  schemaChanged,
  toBatches,
  unsupported,
  type Executor,
  type OpenOptions,
  type SourceColumn,
  type Value,
} from '@querybasket/core/dialect-kit';
import { createCatalog } from './catalog.js';
import { borrowInstance, type Source } from './instances.js';
import { syntax } from './syntax.js';
import { readChunk, toColumn } from './values.js';

const USUAL_ORDER = `SELECT current_setting('default_order') ILIKE 'ASC%' AND current_setting('default_null_order') = 'NULLS_LAST'`;

export async function openExecutor(source: Source, { session, statementTimeout }: OpenOptions): Promise<Executor> {
  // An option that is ignored could give the wrong rows, so it is refused.
  if (session.role !== undefined || Object.keys(session.settings ?? {}).length > 0 || statementTimeout !== undefined) {
    throw unsupported('This dialect takes no session and no statementTimeout.', 'Leave them out.');
  }
  const { instance, release } = await borrowInstance(source).catch((cause: unknown) => {
    const remedy = 'Check that the file exists, and that no other process has it open for writing.';
    throw new QueryBasketError('CONNECTION_FAILED', getMessage(cause), { remedy, cause });
  });
  const connection = await instance.connect();
  let inSnapshot = false;
  let aborted = false;
  let closed = false;
  let pending: Promise<unknown> = Promise.resolve();

  /** Every call to the driver goes through here, so that its errors have a code and `close` can wait for it. */
  function call<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = work().catch((cause: unknown) => {
      // Any failure ends DuckDB's transaction.
      aborted = inSnapshot;
      throw diagnosed(DIAGNOSES.badSql, getMessage(cause), cause);
    });
    pending = result.catch(() => undefined);
    return result;
  }
  const select = async (sql: string): Promise<string[]> =>
    (await call(() => connection.runAndReadAll(sql))).getRows().map(([value]) => String(value));

  async function* readRows(sql: string, columns: readonly SourceColumn[]): AsyncGenerator<Value[][]> {
    const result = await call(() => connection.stream(sql));
    try {
      const types = result.columnTypes().map((type, at) => toColumn(result.columnName(at), type).native);
      if (types.join() !== columns.map(({ native }) => native).join())
        throw schemaChanged(`its types are now ${types.join(', ')}`);
      for (let chunk; (chunk = await call(() => result.fetchChunk()))?.rowCount;) yield readChunk(chunk, columns);
    } finally {
      result.closeSync();
    }
  }

  return {
    syntax,
    async describe(sql) {
      const prepared = await call(() => connection.prepare(sql));
      try {
        const length = prepared.columnCount;
        return Array.from({ length }, (_, at) => toColumn(prepared.columnName(at), prepared.columnType(at)));
      } finally {
        prepared.destroySync();
      }
    },
    stream: (sql, columns, batchRows) => toBatches(columns, readRows(sql, columns), batchRows),
    async close() {
      if (closed) return;
      closed = true;
      connection.interrupt();
      await pending;
      connection.closeSync();
      release();
    },

    // The rest is optional.
    catalog: createCatalog(select),
    splitRefusal: (await select(USUAL_ORDER))[0] === 'true' ? undefined : "DuckDB's default sort order was changed",
    snapshots: {
      perStatement: true,
      async begin() {
        inSnapshot = true;
        // A transaction takes its snapshot of a database only when it first looks at it.
        await select('BEGIN TRANSACTION READ ONLY; SELECT count(*) FROM duckdb_tables()');
        return undefined;
      },
      async end() {
        if (inSnapshot) await select('ROLLBACK');
        inSnapshot = aborted = false;
      },
    },
    cancel: async () => (closed ? undefined : connection.interrupt()),
    usable: () => !closed && !aborted,
  };
}
