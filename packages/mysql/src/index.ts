import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import { parseConnection, type DriverOptions } from './connect/connection.js';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** A MySQL database, from a `mysql://` URL or mysql2's own options. It connects when it is first used. */
export function mysql(connection: string | DriverOptions, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
