import { QueryBasketError } from '@querybasket/core/internal';
import oracledb, { type ConnectionAttributes } from 'oracledb';

const DEFAULT_PORT = '1521';
/** In seconds, and in minutes between keepalive probes. */
export const NETWORK_DEFAULTS = { connectTimeout: 15, expireTime: 1 };
/** URL parameters that are also oracledb's options. */
const DRIVER_PARAMETERS = ['configDir', 'walletLocation', 'walletPassword', 'sslServerCertDN'];
const OWN_PARAMETERS = { protocol: /^tcps?$/, sid: /^[\w$#]+$/, connectTimeout: /^[1-9]\d{0,5}$/, thick: /^true$/ };

export interface Connection {
  driver: ConnectionAttributes;
  /** Where it leads, for messages. */
  address: string;
  /** Use Oracle's client libraries. Each thread has its own copy of the driver, which must be told. */
  thick: boolean;
}

export function connectionOf(given: string | ConnectionAttributes): Connection {
  if (typeof given === 'string') return fromUrl(given);
  if (typeof given !== 'object' || given === null) throw invalidUrl('is missing');
  const target = given.connectString ?? given.connectionString ?? 'the default database';
  // The driver would take the password for part of a host's name, and repeat it in its error.
  if (/^[^(?]*@/.test(target)) throw invalidUrl('has a user in its connectString');
  return { driver: { ...given }, address: target.split('?')[0]!, thick: !oracledb.thin };
}

function fromUrl(text: string): Connection {
  if (!/^oracle:\/\//i.test(text)) throw invalidUrl('does not begin with oracle://');
  // The part of a password after such a mark would be taken for something that errors may name.
  if (/#|:\/\/[^/?]*(\/[^?]*|\?[^=]*)@/.test(text)) throw invalidUrl('has a /, ?, @ or # out of place');
  const { host, port, user, password, service, query } = partsOf(text);
  if (!/^([\w.-]+|\[[\da-f:.]+\])$/i.test(host)) throw invalidUrl('has no valid host');
  if (!/^[\w.$#-]*$/.test(service)) throw invalidUrl('has no valid service name');

  const own: Partial<Record<keyof typeof OWN_PARAMETERS, string>> = {};
  const driver: ConnectionAttributes = { user: user || undefined, password: password || undefined };
  for (const [name, value] of query) {
    if (DRIVER_PARAMETERS.includes(name)) Object.assign(driver, { [name]: value });
    else if (!Object.hasOwn(OWN_PARAMETERS, name)) throw unknownParameter();
    else if (OWN_PARAMETERS[name as keyof typeof own].test(value)) own[name as keyof typeof own] = value;
    else throw invalidUrl(`has no valid ${name}`);
  }
  if (own.connectTimeout) driver.connectTimeout = Number(own.connectTimeout);
  const thick = own.thick !== undefined || !oracledb.thin;
  const byAlias = !service && !own.sid;
  if (thick) refuseIgnored(driver, byAlias);
  if (byAlias) {
    if (port) throw invalidUrl('names no service');
    if (own.protocol) throw ignored('protocol', 'with an alias', 'Put it in tnsnames.ora, or name a service.');
    return { driver: { ...driver, connectString: host }, address: host, thick };
  }
  const place = `(PROTOCOL=${own.protocol ?? 'tcp'})(HOST=${host.replace(/[[\]]/g, '')})(PORT=${port || DEFAULT_PORT})`;
  const database = own.sid ? `SID=${own.sid}` : `SERVICE_NAME=${service}`;
  const network = thick ? networkClauses(driver, own.protocol === 'tcps') : '';
  driver.connectString = `(DESCRIPTION=${network}(ADDRESS=${place})(CONNECT_DATA=(${database})))`;
  return { driver, address: `${host}:${port || DEFAULT_PORT}`, thick };
}

/** Thick mode ignores the driver's network options, and reads only the descriptor. */
function networkClauses(driver: ConnectionAttributes, tls: boolean): string {
  const { connectTimeout, expireTime, sslServerCertDN, walletLocation } = { ...NETWORK_DEFAULTS, ...driver };
  const quoted = (keyword: string, value: string | undefined): string => {
    if (value?.includes('"')) throw invalidUrl('has a double quotation mark in a parameter');
    return value ? `(${keyword}="${value}")` : '';
  };
  const trust = quoted('SSL_SERVER_CERT_DN', sslServerCertDN) + quoted('MY_WALLET_DIRECTORY', walletLocation);
  const security = tls ? `(SECURITY=(SSL_SERVER_DN_MATCH=ON)${trust})` : '';
  return `(CONNECT_TIMEOUT=${connectTimeout})(EXPIRE_TIME=${expireTime})${security}`;
}

/** An alias brings its own descriptor. */
function refuseIgnored(driver: ConnectionAttributes, byAlias: boolean): void {
  if (driver.walletPassword) throw ignored('walletPassword', 'in Thick mode', 'Use a wallet that has cwallet.sso.');
  const name = byAlias && ['walletLocation', 'sslServerCertDN', 'connectTimeout'].find((each) => each in driver);
  if (name) throw ignored(name, 'with an alias in Thick mode', 'Put it in tnsnames.ora or sqlnet.ora.');
}

function ignored(name: string, where: string, remedy: string): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL has ${name}, which has no effect ${where}.`, { remedy });
}

type Parts = Record<'host' | 'port' | 'user' | 'password' | 'service', string> & { query: URLSearchParams };

function partsOf(text: string): Parts {
  try {
    const { hostname, port, username, password, pathname, search } = new URL(text);
    return {
      host: hostname,
      port,
      user: decodeURIComponent(username),
      password: decodeURIComponent(password),
      service: decodeURIComponent(pathname.slice(1)),
      query: new URLSearchParams(search.replaceAll('+', '%2B')),
    };
  } catch {
    throw invalidUrl('cannot be read');
  }
}

function unknownParameter(): QueryBasketError {
  return new QueryBasketError('INVALID_URL', 'The database URL has an unknown parameter.', {
    remedy: `Use only ${[...Object.keys(OWN_PARAMETERS), ...DRIVER_PARAMETERS].join(', ')}.`,
  });
}

function invalidUrl(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL ${fault}.`, {
    remedy: 'Write it as oracle://user:password@host:1521/service, and percent-encode any / ? # @ or % in a part.',
  });
}
