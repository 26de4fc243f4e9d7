import {
  checkConnectionOptions,
  invalidUrl,
  isPort,
  parseUrl,
  type OptionNames,
  type UrlForm,
} from '@querybasket/core/dialect-kit';
import type { ClientConfig } from 'pg';
import { KEYWORD_LIST, URL_PARAMETERS, type KeywordName } from './keywords.js';

const OPTIONS: OptionNames = {
  string: 'connectionString host user database options application_name fallback_application_name sslnegotiation',
  'number or string': 'port connectionTimeoutMillis keepAliveInitialDelayMillis scramMaxIterations',
  'string or function': 'password',
  'boolean or object': 'ssl',
  function: 'stream',
  // Pool options are accepted too, so that one object can configure both a pool and querybasket.
  any: `keepAlive enableChannelBinding statement_timeout query_timeout lock_timeout idle_in_transaction_session_timeout
    client_encoding types binary pipeline max min poolSize idleTimeoutMillis maxUses maxLifetimeSeconds allowExitOnIdle
    log Client Promise`,
};

/** What differs between PostgreSQL and its relatives: the URL's form and the default port. */
export interface Engine extends Omit<UrlForm, 'parameters'> {
  defaultPort: number;
}

const POSTGRES: Engine = {
  schemes: ['postgres', 'postgresql'],
  example: 'postgres://user:password@host:5432/database',
  defaultPort: 5432,
};

export interface Connection {
  driver: ClientConfig;
  /** The keywords that are not options of pg. */
  libpq: Partial<Record<KeywordName, string>>;
  defaultPort: number;
}

/** Reads a URL, or pg's options. As in pg, a `connectionString` wins over the options beside it. */
export function parseConnection(given: string | ClientConfig, engine: Engine = POSTGRES): Connection {
  if (typeof given === 'string') return fromUrl(given, engine);
  checkConnectionOptions(given, OPTIONS);
  const { connectionString, ...driver } = given;
  const url = fromUrl(connectionString ?? `${engine.schemes[0]}://`, engine);
  // pg hides the password and the key of options that it has seen, and a spread would drop them.
  const password = given.password;
  const ssl =
    given.ssl && typeof given.ssl === 'object' ? { ...given.ssl, key: given.ssl.key } : (given.ssl ?? undefined);
  return { ...url, driver: { ...driver, password, ssl, ...url.driver } };
}

function fromUrl(url: string, engine: Engine): Connection {
  const form = { ...engine, parameters: URL_PARAMETERS };
  const { path, parameters, ...login } = parseUrl(url, form);
  const sslmode = parameters.ssl && 'verify-full';
  const given: Record<string, string | number | undefined> = { ...login, dbname: path, sslmode, ...parameters };
  if (String(given.host).includes(',')) throw invalidUrl(form, 'names several hosts', 'Name one server.');
  if (given.port && !isPort(given.port)) throw invalidUrl(form, 'has no valid port');

  const connection: Connection = { driver: {}, libpq: {}, defaultPort: engine.defaultPort };
  for (const [name, { option }] of KEYWORD_LIST) {
    if (given[name]) Object.assign(option ? connection.driver : connection.libpq, { [option ?? name]: given[name] });
  }
  return connection;
}
