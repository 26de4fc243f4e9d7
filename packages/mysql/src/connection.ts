import { QueryBasketError } from '@querybasket/core/internal';
import type { ConnectionOptions } from 'mysql2';

export type DriverOptions = ConnectionOptions;

/** URL parameters that are named as the engine's own client names them. */
const TLS_PARAMETERS = ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key'] as const;

/** URL parameters that are mysql2's options, each with how its text is read. */
const DRIVER_PARAMETERS: Record<string, (text: string) => unknown> = {
  socketPath: String,
  charset: String,
  timezone: String,
  connectTimeout: Number,
  allowPublicKeyRetrieval: (text) => text === 'true',
  enableCleartextPlugin: (text) => text === 'true',
};

export type TlsParameter = (typeof TLS_PARAMETERS)[number];

export interface Connection {
  driver: DriverOptions;
  tls: Partial<Record<TlsParameter, string>>;
}

/** Reads a URL, or mysql2's options. As in mysql2, options win over the `uri` beside them. */
export function connectionOf(given: string | DriverOptions): Connection {
  if (typeof given === 'string') return fromUrl(given);
  if (typeof given !== 'object' || given === null) throw invalidUrl('is missing');
  const { uri, ...options } = given;
  const { driver, tls } = uri === undefined ? { driver: {}, tls: {} } : fromUrl(uri);
  const stated = Object.entries(options).filter(([, value]) => value !== undefined);
  return { driver: { ...driver, ...Object.fromEntries(stated) }, tls };
}

function fromUrl(text: string): Connection {
  if (!/^(mysql|mariadb):\/\//i.test(text)) throw invalidUrl('does not begin with mysql:// or mariadb://');
  // The part of a password after such a mark would be taken for something that errors may name.
  if (/#|:\/\/[^/?]*[/?].*@/.test(text)) throw invalidUrl('has a /, ?, @ or # out of place');
  const { driver, parameters } = partsOf(text);
  const connection: Connection = { driver, tls: {} };
  for (const [name, value] of parameters) {
    const tlsName = TLS_PARAMETERS.find((known) => known === name);
    if (tlsName) connection.tls[tlsName] = value;
    else if (Object.hasOwn(DRIVER_PARAMETERS, name)) Object.assign(driver, { [name]: DRIVER_PARAMETERS[name]!(value) });
    else {
      throw new QueryBasketError('INVALID_URL', `The database URL has an unknown parameter "${name}".`, {
        remedy: `Use only ${[...TLS_PARAMETERS, ...Object.keys(DRIVER_PARAMETERS)].join(', ')}.`,
      });
    }
  }
  return connection;
}

function partsOf(text: string): { driver: DriverOptions; parameters: URLSearchParams } {
  try {
    const url = new URL(text);
    const driver = {
      host: decodeURIComponent(url.hostname).replace(/^\[(.*)\]$/, '$1'),
      port: Number(url.port) || undefined,
      user: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      database: decodeURIComponent(url.pathname.slice(1)) || undefined,
    };
    return { driver, parameters: new URLSearchParams(url.search.replaceAll('+', '%2B')) };
  } catch {
    throw invalidUrl('cannot be read');
  }
}

function invalidUrl(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL ${fault}.`, {
    remedy: 'Write it as mysql://user:password@host:3306/database, and percent-encode any / ? # @ or % in a part.',
  });
}
