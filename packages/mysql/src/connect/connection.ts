import {
  ANY_TEXT,
  checkConnectionOptions,
  invalidOption,
  isPort,
  parseUrl,
  TRUE_OR_FALSE,
  type OptionNames,
  type UrlForm,
} from '@querybasket/core/dialect-kit';
import type { ConnectionOptions } from 'mysql2';

export type DriverOptions = ConnectionOptions;

export const TLS_VERSIONS = /^TLSv1\.[23](,TLSv1\.[23])?$/i;
const TIMEZONE = /^(local|Z|[+-](0\d|1[0-4]):[0-5]\d)$/;

/** URL parameters that are named as the engine's own client names them. */
export const TLS_PARAMETERS = ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key', 'tls-version'] as const;

const URL_FORM: UrlForm = {
  schemes: ['mysql', 'mariadb'],
  example: 'mysql://user:password@host:3306/database',
  parameters: {
    ...Object.fromEntries(TLS_PARAMETERS.map((name) => [name, ANY_TEXT])),
    'tls-version': TLS_VERSIONS,
    'defaults-file': /./,
    'no-defaults': TRUE_OR_FALSE,
    // The rest are mysql2's options.
    socketPath: /./,
    charset: /^\w+$/,
    timezone: TIMEZONE,
    connectTimeout: /^\d{1,9}$/,
    allowPublicKeyRetrieval: TRUE_OR_FALSE,
    enableCleartextPlugin: TRUE_OR_FALSE,
  },
};

const OPTIONS: OptionNames = {
  string: 'uri host socketPath localAddress user password password1 password2 password3 database charset timezone',
  'number or string': 'port connectTimeout charsetNumber keepAliveInitialDelay maxAllowedPacket',
  boolean: 'allowPublicKeyRetrieval enableCleartextPlugin enableKeepAlive insecureAuth',
  'boolean or string or object': 'ssl',
  'string or object': 'serverPublicKey passwordSha1',
  'function or object': 'stream',
  function: 'authSwitchHandler',
  object: 'authPlugins connectAttributes',
  // Options for values, queries and pools have no effect. They are accepted so that one object can also configure
  // mysql2.
  any: `bigNumberStrings compress dateStrings debug decimalNumbers disableEval flags gracefulEnd infileStreamFactory
    jsonStrings maxPreparedStatements multipleStatements namedPlaceholders nestTables noBackslashEscapes pipelining
    queryFormat rowsAsArray stringifyObjects supportBigNumbers trace typeCast connectionLimit maxIdle idleTimeout Promise
    queueLimit resetOnRelease waitForConnections`,
};

export type TlsParameter = (typeof TLS_PARAMETERS)[number];

export interface Connection {
  driver: DriverOptions;
  tls: Partial<Record<TlsParameter, string>>;
  /** The one option file to read in place of the usual ones, or false for none. */
  optionFile?: string | false;
}

/** Reads a URL, or mysql2's options. As in mysql2, options win over the `uri` beside them. */
export function parseConnection(given: string | DriverOptions): Connection {
  if (typeof given === 'string') return fromUrl(given);
  checkConnectionOptions(given, OPTIONS);
  const { uri, ...options } = given;
  const url = fromUrl(uri ?? 'mysql://');
  if (options.port && !isPort(options.port)) throw invalidOption('The option port is not a port.', 'Give 1 to 65535.');
  if (options.timezone && !TIMEZONE.test(options.timezone)) {
    throw invalidOption(
      'The option timezone is not one that mysql2 takes.',
      'Give local, Z or an offset such as +02:00.',
    );
  }
  if (options.ssl !== undefined && Object.keys(url.tls).length > 0) {
    throw invalidOption('TLS is set both in the uri and by the option ssl.', 'Use one of them.');
  }
  return { ...url, driver: { ...url.driver, ...withoutBlanks(options) } };
}

function fromUrl(text: string): Connection {
  const { path, parameters, ...login } = parseUrl(text, URL_FORM);
  const { socketPath, charset, timezone, connectTimeout, allowPublicKeyRetrieval, enableCleartextPlugin } = parameters;
  const driver = withoutBlanks({
    ...login,
    database: path,
    socketPath,
    charset,
    timezone,
    connectTimeout: connectTimeout === undefined ? undefined : Number(connectTimeout),
    allowPublicKeyRetrieval: allowPublicKeyRetrieval === undefined ? undefined : allowPublicKeyRetrieval === 'true',
    enableCleartextPlugin: enableCleartextPlugin === undefined ? undefined : enableCleartextPlugin === 'true',
  });
  const tls = withoutBlanks(Object.fromEntries(TLS_PARAMETERS.map((name) => [name, parameters[name]])));
  return { driver, tls, optionFile: parameters['no-defaults'] === 'true' ? false : parameters['defaults-file'] };
}

export function withoutBlanks<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => (value ?? null) !== null)) as Options;
}
