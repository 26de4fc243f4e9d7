import {
  ANY_TEXT,
  checkConnectionOptions,
  invalidUrl,
  parseUrl,
  TRUE_OR_FALSE,
  unsupportedSetting,
  type OptionNames,
  type UrlForm,
} from '@querybasket/core/dialect-kit';
import type { ConnectionConfiguration } from 'tedious';

export type Connection = ConnectionConfiguration;

const DEFAULT_PORT = 1433;

/** Its parameters have the names of tedious's options. */
const URL_FORM: UrlForm = {
  schemes: ['mssql'],
  example: 'mssql://user:password@host:1433/database',
  parameters: {
    encrypt: /^(true|false|strict)$/,
    trustServerCertificate: TRUE_OR_FALSE,
    serverName: ANY_TEXT,
    instanceName: ANY_TEXT,
    domain: ANY_TEXT,
    appName: ANY_TEXT,
    readOnlyIntent: TRUE_OR_FALSE,
    multiSubnetFailover: TRUE_OR_FALSE,
    connectTimeout: /^[1-9]\d{0,8}$/,
  },
};

const CONFIGURATION: OptionNames = { string: 'server', object: 'authentication options' };
const AUTHENTICATION: OptionNames = { string: 'type', object: 'options' };
/** tedious checks their types itself. */
const OPTIONS: OptionNames = {
  any: `abortTransactionOnError appName camelCaseColumns cancelTimeout columnNameReplacer connectTimeout
    connectionIsolationLevel connectionRetryInterval connector cryptoCredentialsDetails database dateFormat datefirst debug
    enableAnsiNull enableAnsiNullDefault enableAnsiPadding enableAnsiWarnings enableArithAbort enableConcatNullYieldsNull
    enableCursorCloseOnCommit enableImplicitTransactions enableNumericRoundabort enableQuotedIdentifier encrypt
    fallbackToDefaultDb instanceName isolationLevel language localAddress lowerCaseGuids maxRetriesOnTransientErrors
    multiSubnetFailover packetSize port readOnlyIntent requestTimeout rowCollectionOnDone rowCollectionOnRequestCompletion
    serverName tdsVersion textsize trustServerCertificate useColumnNames useUTC workstationId`,
};

export function parseConnection(given: string | ConnectionConfiguration): Connection {
  if (typeof given === 'string') return fromUrl(given);
  checkConnectionOptions(given, CONFIGURATION);
  checkConnectionOptions(given.options ?? {}, OPTIONS, "The connection's `options`");
  checkConnectionOptions(given.authentication ?? {}, AUTHENTICATION, "The connection's `authentication`");
  if (!given.server) throw invalidUrl(URL_FORM, 'is missing, and so is the option "server"');
  return given;
}

/** Fills in what a connection leaves out from sqlcmd's variables. It always names its server. */
export function withDefaults(given: Connection): Connection {
  const { SQLCMDDBNAME, SQLCMDUSER, SQLCMDPASSWORD, SQLCMDINI } = process.env;
  if (SQLCMDINI) {
    const remedy = 'Unset it. Name the database in the URL, and put SET options in the session settings.';
    throw unsupportedSetting('A startup script', 'SQLCMDINI', remedy);
  }
  const options = { ...given.options, database: given.options?.database || SQLCMDDBNAME || undefined };
  const { authentication = { type: 'default', options: {} } } = given;
  if (authentication.type !== 'default') return { ...given, options };
  const { userName, password } = (authentication.options ?? {}) as { userName?: string; password?: string };
  const login = { userName: userName || SQLCMDUSER || '', password: password || SQLCMDPASSWORD || '' };
  return { ...given, options, authentication: { type: 'default', options: login } };
}

export function formatAddress({ server, options }: Connection): string {
  const host = server.includes(':') ? `[${server}]` : server;
  return options?.instanceName ? `${host}\\${options.instanceName}` : `${host}:${options?.port ?? DEFAULT_PORT}`;
}

function fromUrl(text: string): Connection {
  const { host, port, user = '', password = '', path, parameters } = parseUrl(text, URL_FORM);
  if (!host) throw invalidUrl(URL_FORM, 'names no host');
  if (port && parameters.instanceName) throw invalidUrl(URL_FORM, 'has both a port and an instanceName');
  const { domain, ...named } = parameters;
  const options = Object.entries(named).map(([name, value]) => [name, parseValue(name, value!)] as const);
  const login = { userName: user, password };
  return {
    server: host,
    authentication:
      domain === undefined ? { type: 'default', options: login } : { type: 'ntlm', options: { ...login, domain } },
    options: { ...Object.fromEntries(options), ...(port && { port }), ...(path && { database: path }) },
  };
}

function parseValue(name: string, text: string): string | number | boolean {
  if (URL_FORM.parameters[name] === ANY_TEXT || text === 'strict') return text;
  return name === 'connectTimeout' ? Number(text) : text === 'true';
}
