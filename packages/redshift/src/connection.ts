import { QueryBasketError } from '@querybasket/core/internal';
import { connectionOf as postgresConnectionOf, type Connection } from '@querybasket/postgres/internal';
import type { ClientConfig } from 'pg';

const DEFAULT_PORT = 5439;

/** Reads a URL, or pg's options, as for PostgreSQL but for the scheme and the default port. */
export function connectionOf(given: string | ClientConfig): Connection {
  try {
    const { driver, libpq } = postgresConnectionOf(
      typeof given === 'string' ? asPostgresUrl(given) : given?.connectionString ? withPostgresUrl(given) : given,
    );
    return { driver: { ...driver, port: driver.port ?? DEFAULT_PORT }, libpq };
  } catch (error) {
    if (!(error instanceof QueryBasketError)) throw error;
    const reworded = (text: string): string => text.replace('postgres://', 'redshift://').replace(':5432/', ':5439/');
    throw new QueryBasketError(error.code, reworded(error.message), { remedy: reworded(error.remedy) });
  }
}

function asPostgresUrl(url: string): string {
  return url.replace(/^redshift:/i, 'postgres:');
}

/** A spread would drop the password, which pg hides in options that it has seen. */
function withPostgresUrl(options: ClientConfig): ClientConfig {
  return { ...options, password: options.password, connectionString: asPostgresUrl(options.connectionString!) };
}
