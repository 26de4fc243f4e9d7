import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import type { ConnectionConfiguration } from 'tedious';
import { parseConnection } from './connect/connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** A SQL Server database, from an `mssql://` URL or tedious's own options. It connects when it is first used. */
export function mssql(connection: string | ConnectionConfiguration, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
