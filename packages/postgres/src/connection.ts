import { QueryBasketError } from '@querybasket/core/internal';
import type { ClientConfig } from 'pg';
import { parse } from 'pg-connection-string';

/** libpq's parameters that pg lacks or reads differently, each with its environment variable. */
const LIBPQ_VARIABLES = {
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
  sslpassword: undefined,
  channel_binding: 'PGCHANNELBINDING',
  connect_timeout: 'PGCONNECT_TIMEOUT',
} as const;

/** URL parameters that are also pg's options. */
const DRIVER_PARAMETERS = ['host', 'port', 'user', 'password', 'options', 'application_name', 'sslnegotiation'];

type LibpqName = keyof typeof LIBPQ_VARIABLES;

export interface Connection {
  driver: ClientConfig;
  libpq: Partial<Record<LibpqName, string>>;
}

/** Reads a URL, or pg's options. As in pg, a `connectionString` wins over the options beside it. */
export function connectionOf(given: string | ClientConfig): Connection {
  if (typeof given === 'string') return fromUrl(given);
  if (typeof given !== 'object' || given === null) throw invalidUrl('is missing');
  const { connectionString, ...driver } = given;
  const url = connectionString === undefined ? { driver: {}, libpq: {} } : fromUrl(connectionString);
  // pg hides the password and the key of options that it has seen, and a spread would drop them.
  const password = given.password;
  const ssl = typeof given.ssl === 'object' ? { ...given.ssl, key: given.ssl.key } : given.ssl;
  return { driver: { ...driver, password, ssl, ...url.driver }, libpq: url.libpq };
}

export function libpqSetting({ libpq }: Connection, name: LibpqName): string | undefined {
  const variable = LIBPQ_VARIABLES[name];
  return libpq[name] || (variable && process.env[variable]) || undefined;
}

function fromUrl(url: string): Connection {
  const [address = '', ...query] = url.split('?');
  if (!/^postgres(ql)?:\/\//i.test(address)) throw invalidUrl('does not begin with postgres://');
  // The part of a password after such a mark would be taken for something that errors may name.
  if (/#|:\/\/[^/]*\/.*@/.test(address)) throw invalidUrl('has a /, @ or # out of place');
  const connection: Connection = { driver: driverOptionsOf(address), libpq: {} };
  for (const [name, value] of new URLSearchParams(query.join('?').replaceAll('+', '%2B'))) {
    if (Object.hasOwn(LIBPQ_VARIABLES, name)) connection.libpq[name as LibpqName] = value;
    else if (DRIVER_PARAMETERS.includes(name)) Object.assign(connection.driver, { [name]: value });
    else if (name === 'dbname') connection.driver.database = value;
    else if (name === 'ssl' && value === 'true') connection.libpq.sslmode ??= 'verify-full';
    else throw unknownParameter(url.lastIndexOf('@') < address.length ? ` "${name}"` : '');
  }
  const { host, port = 5432 } = connection.driver;
  if (host?.includes(',')) throw invalidUrl('names several hosts');
  if (!/^\d+$/.test(String(port)) || port < 1 || port > 65_535) throw invalidUrl('has no valid port');
  return connection;
}

function driverOptionsOf(address: string): ClientConfig {
  try {
    const { user, password, host, port, database } = parse(address);
    return Object.fromEntries(Object.entries({ user, password, host, port, database }).filter(([, value]) => value));
  } catch {
    throw invalidUrl('cannot be read');
  }
}

function unknownParameter(name: string): QueryBasketError {
  const known = [...DRIVER_PARAMETERS, 'dbname', ...Object.keys(LIBPQ_VARIABLES)];
  return new QueryBasketError('INVALID_URL', `The database URL has an unknown parameter${name}.`, {
    remedy: `Use only ${known.join(', ')}.`,
  });
}

function invalidUrl(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL ${fault}.`, {
    remedy: 'Write it as postgres://user:password@host:5432/database, and percent-encode any / ? # @ or % in a part.',
  });
}
