import type { Database, DatabaseOptions } from '@querybasket/core';
import { DIALECTS, type DialectEntry } from './dialects.js';
import { Refusal, usageError } from './refusal.js';
import { catchSignals } from './signals.js';

export interface DatabaseSource {
  url: string;
  options?: DatabaseOptions;
}

const listUrlForms = (): string => DIALECTS.map(({ schemes }) => schemes[0]).join(', ');

/** Opens `<db>` for the length of `work`, during which Ctrl-C aborts `interrupted`. */
export async function withDatabase<Result>(
  nameOrUrl: string,
  configFile: string | undefined,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const source = await findDatabase(nameOrUrl, configFile);
  const database = await openDatabase(source);
  // A handler could not run while such a driver counts or sorts, and there is no server query to cancel.
  if (!findDialect(source.url)?.synchronous) catchSignals();
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

export async function findDatabase(nameOrUrl: string, configFile: string | undefined): Promise<DatabaseSource> {
  if (configFile === undefined || findDialect(nameOrUrl)) return { url: nameOrUrl };
  const { readConfig, resolveSource } = await import('./config.js');
  const config = await readConfig(configFile);
  if (Object.hasOwn(config.databases, nameOrUrl)) return resolveSource(config, nameOrUrl);
  throw usageError(
    `${configFile} has no database of that name.`,
    `Use one of its names (${Object.keys(config.databases).join(', ')}), or a URL that starts with one of ${listUrlForms()}`,
  );
}

export async function openDatabase({ url, options }: DatabaseSource): Promise<Database> {
  const dialect = findDialect(url);
  if (dialect) return (await dialect.load())(url, options);
  // Nothing of a malformed URL is repeated: any part of it may be the password.
  throw new Refusal(
    'INVALID_URL',
    'The database is not a URL that querybasket knows.',
    `A name needs --config FILE, another engine needs --plugin MODULE, and a URL starts with one of ${listUrlForms()}`,
  );
}

function findDialect(url: string): DialectEntry | undefined {
  return DIALECTS.find(({ schemes }) => schemes.some((scheme) => url.startsWith(scheme)));
}
