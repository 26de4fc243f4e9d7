import { createDatabase, type Database, type DatabaseOptions, type Dialect, type Plugin } from '@querybasket/core';
import { openExecutor } from './executor.js';
import type { Source } from './instances.js';

// It has no `module`, so querybasket starts no threads for it. DuckDB has its own.
export const dialect: Dialect<Source> = { name: 'duckdb', open: openExecutor };

/** A DuckDB file, which is opened read-only, or an instance that your program already has open. */
export function duckdb(source: Source, options?: DatabaseOptions): Database {
  return createDatabase(dialect, source, options);
}

export default {
  schemes: { duckdb: (url, options) => duckdb(url.replace(/^duckdb:(\/\/)?/, ''), options) },
} satisfies Plugin;
