import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import { parseConnection, type SqliteOptions } from './connect/connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';
export type { SqliteOptions } from './connect/connection.js';

/** A SQLite file, by its path, a `sqlite:PATH` or `file:` URL, or options. Nothing is opened until the first query. */
export function sqlite(source: string | URL | SqliteOptions, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(source), options);
}
