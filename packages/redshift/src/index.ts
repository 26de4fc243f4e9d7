import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import type { ClientConfig } from 'pg';
import { parseConnection } from './connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** A Redshift database, from a `redshift://` URL or pg's own options. It connects when it is first used. */
export function redshift(connection: string | ClientConfig, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
