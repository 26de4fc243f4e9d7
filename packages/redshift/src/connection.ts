import {
  parseConnection as parsePostgresConnection,
  type Connection,
  type Engine,
} from '@querybasket/postgres/internal';
import type { ClientConfig } from 'pg';

const REDSHIFT: Engine = {
  schemes: ['redshift', 'postgres', 'postgresql'],
  example: 'redshift://user:password@host:5439/database',
  defaultPort: 5439,
};

/** Reads a URL, or pg's options, as for PostgreSQL but for the scheme and the default port. */
export function parseConnection(given: string | ClientConfig): Connection {
  return parsePostgresConnection(given, REDSHIFT);
}
