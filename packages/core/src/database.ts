import { Connections } from './connections/connections.js';
import { inSnapshot } from './consistency/scoped.js';
import type { Database, DatabaseOptions, Query, ReadOptions, Task } from './contracts/database.js';
import type { Dialect } from './contracts/dialect.js';
import { checkDatabaseOptions, checkReadOptions, invalidOption, planRequest, warn } from './options.js';
import { fetchRows } from './read/fetch.js';
import { startReading } from './read/read.js';
import { extractToStore } from './run/extract.js';
import { extractToStream } from './run/extract-stream.js';
import { mapPages } from './run/map.js';
import { withReader } from './run/start.js';
import { asRecordBatches } from './run/task.js';
import { Scope, type Operation } from './scope.js';
import { isWritable } from './sink/stream.js';
import { toStatement } from './sql/parameters.js';
import { giveBack, rowReader } from './values/index.js';
import { arraysOf } from './values/vector.js';

const scopes = new WeakMap<Database, Scope>();

export function createDatabase<Connection>(
  dialect: Dialect<Connection>,
  connection: Connection,
  options: DatabaseOptions = {},
): Database {
  return databaseOver(new Scope(new Connections(dialect, connection, checkDatabaseOptions(options))));
}

/** The way in for packages that build on a database. */
export function scopeOf(database: Database): Scope {
  const scope = scopes.get(database);
  if (scope) return scope;
  throw invalidOption(
    'That is not a database.',
    "Pass what a dialect's function returns, with all querybasket packages at one version.",
  );
}

function databaseOver(scope: Scope): Database {
  const operate = async <T>(
    options: ReadOptions,
    yields: boolean,
    work: (operation: Operation) => Promise<T>,
  ): Promise<T> => {
    checkReadOptions(options);
    return scope.operate({ signal: options.signal, yields }, work);
  };
  const read = (query: Query, options: ReadOptions): ReturnType<typeof startReading> => {
    checkReadOptions(options);
    return startReading(scope, query, options);
  };

  const database: Database = {
    dialect: scope.connections.dialect.name,
    split: (query, options = {}) =>
      operate(options, false, async (operation) => {
        const request = planRequest(toStatement(query), options, true);
        const basket = await withReader(operation, request, (reader) => reader.split(request, operation.signal));
        basket.warnings.forEach((warning) => warn(options, warning));
        return basket;
      }),
    fetch: (query, options = {}) =>
      operate(options, false, (operation) => fetchRows(operation, toStatement(query), options)),
    async *read(query, options = {}) {
      const reading = await read(query, options);
      try {
        yield* asRecordBatches(reading.columns, reading.batches);
      } finally {
        await reading.close();
      }
    },
    async *rows(query, options = {}) {
      const reading = await read(query, options);
      try {
        // Not through asRows: a second generator between here and the caller would cost a promise a row.
        for await (const batch of reading.batches) {
          const rowAt = rowReader(reading.columns, batch);
          for (let row = 0; row < batch.rowCount; row++) yield rowAt(row);
          batch.vectors.flatMap(arraysOf).forEach(giveBack);
        }
      } finally {
        await reading.close();
      }
    },
    map: (query, task, options = {}) =>
      operate(
        options,
        true,
        (operation) => mapPages(operation, query, task as Task | URL | string, options) as Promise<never[]>,
      ),
    async extract(query, options) {
      const { to } = options ?? {};
      if (!isWritable(to))
        return operate(options ?? {}, false, (operation) => extractToStore(operation, query, { ...options, to }));
      checkReadOptions(options);
      return extractToStream(scope, query, options, to);
    },
    withSnapshot: (work, options = {}) =>
      operate(options, true, (operation) => inSnapshot(operation, options, (inner) => work(databaseOver(inner)))),
    close: () => scope.close(),
  };
  scopes.set(database, scope);
  return database;
}
