import { QueryBasketError } from '@querybasket/core/internal';
import type { ConnectionConfiguration } from 'tedious';

export type Connection = ConnectionConfiguration;

const DEFAULT_PORT = 1433;

const asText = (text: string): string => text;
const asFlag = (text: string): boolean | undefined =>
  text === 'true' || text === 'false' ? text === 'true' : undefined;

/** URL parameters, which have the names of tedious's options. Each reader gives undefined for a wrong value. */
const PARAMETERS = new Map<string, (text: string) => unknown>([
  ['encrypt', (text) => (text === 'strict' ? text : asFlag(text))],
  ['trustServerCertificate', asFlag],
  ['serverName', asText],
  ['instanceName', asText],
  ['domain', asText],
  ['appName', asText],
  ['readOnlyIntent', asFlag],
  ['multiSubnetFailover', asFlag],
  ['connectTimeout', (text) => (/^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined)],
]);

export function connectionOf(given: string | ConnectionConfiguration): Connection {
  if (typeof given === 'string') return fromUrl(given);
  if (typeof given?.server !== 'string') throw invalidUrl('is missing, and so is the option "server"');
  return given;
}

export function addressOf({ server, options }: Connection): string {
  const host = server.includes(':') ? `[${server}]` : server;
  return options?.instanceName ? `${host}\\${options.instanceName}` : `${host}:${options?.port ?? DEFAULT_PORT}`;
}

function fromUrl(text: string): Connection {
  if (!/^mssql:\/\//i.test(text)) throw invalidUrl('does not begin with mssql://');
  // The part of a password after such a mark would be taken for something that errors may name.
  if (/#|:\/\/[^/?]*[/?].*@/s.test(text)) throw invalidUrl('has a /, ?, @ or # out of place');
  if (!URL.canParse(text)) throw invalidUrl('cannot be read');
  const url = new URL(text);
  if (!url.hostname) throw invalidUrl('names no host');
  if (url.port === '0') throw invalidUrl('has no valid port');

  const { domain, ...options } = parametersOf(url);
  if (url.port && options.instanceName) throw invalidUrl('has both a port and an instanceName');
  if (url.port) options.port = Number(url.port);
  if (url.pathname.length > 1) options.database = decoded(url.pathname.slice(1));
  const login = { userName: decoded(url.username), password: decoded(url.password) };
  return {
    server: decoded(url.hostname).replace(/^\[(.*)\]$/, '$1'),
    authentication:
      typeof domain === 'string'
        ? { type: 'ntlm', options: { ...login, domain } }
        : { type: 'default', options: login },
    options,
  };
}

function parametersOf(url: URL): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  for (const [name, text] of url.searchParams) {
    const read = PARAMETERS.get(name);
    if (!read) throw invalidUrl(`has an unknown parameter "${name}"`, `Use only ${[...PARAMETERS.keys()].join(', ')}.`);
    options[name] = read(text);
    if (options[name] === undefined) throw invalidUrl(`has a wrong value for ${name}`, 'See docs/mssql.md.');
  }
  return options;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw invalidUrl('has a % out of place');
  }
}

function invalidUrl(
  fault: string,
  remedy: string = 'Write it as mssql://user:password@host:1433/database, and percent-encode any / ? # @ or % in a part.',
): QueryBasketError {
  return new QueryBasketError('INVALID_URL', `The database URL ${fault}.`, { remedy });
}
