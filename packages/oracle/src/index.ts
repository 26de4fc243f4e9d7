import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import type { ConnectionAttributes } from 'oracledb';
import { parseConnection } from './connect/connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** An Oracle database, from an `oracle://` URL or oracledb's own options. It connects when it is first used. */
export function oracle(connection: string | ConnectionAttributes, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
