import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import type { ClientConfig } from 'pg';
import { parseConnection } from './connect/connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** A PostgreSQL database, from a `postgres://` URL or pg's own options. It connects when it is first used. */
export function postgres(connection: string | ClientConfig, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
