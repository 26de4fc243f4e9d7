import { createDatabase, type Database, type DatabaseOptions } from '@querybasket/core';
import { parseConnection, type DriverOptions } from '@querybasket/mysql/internal';
import dialect from './dialect.js';

export * from '@querybasket/core';

/** A MariaDB database, from a `mariadb://` URL or mysql2's own options. It connects when it is first used. */
export function mariadb(connection: string | DriverOptions, options?: DatabaseOptions): Database {
  return createDatabase(dialect, parseConnection(connection), options);
}
