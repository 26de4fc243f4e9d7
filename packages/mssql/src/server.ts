import { QueryBasketError, type Session } from '@querybasket/core/internal';
import type { Channel } from './channel.js';
import { quoteText } from './syntax.js';

/** SQL Server 2012, the first with OFFSET and FETCH. */
const OLDEST_VERSION = 11;
/** Synapse and Fabric warehouses have no OFFSET, and do not enforce keys. */
const WAREHOUSE_EDITIONS = ['6', '11'];
/** A reader can queue behind an ALTER TABLE that itself waits for another reader. */
const LOCK_TIMEOUT = '10000';
const CONTEXT = 'context.';

/** In the order to set them, as a language brings its own date format and first day. */
const SETTINGS = new Map([
  ['language', /^[\p{L}\p{M} _()-]+$/u],
  ['dateformat', /^(mdy|dmy|ymd|ydm|myd|dym)$/i],
  ['datefirst', /^[1-7]$/],
  ['lock_timeout', /^(-1|\d{1,9})$/],
]);

const FACTS = `
SELECT @@VERSION AS banner, CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)) AS version,
  CAST(SERVERPROPERTY('EngineEdition') AS int) AS edition, DB_NAME() AS name,
  CAST(snapshot_isolation_state AS int) AS snapshots, CAST(is_read_committed_snapshot_on AS int) AS versioned,
  CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128)) AS updateability,
  OBJECT_ID('sys.dm_exec_describe_first_result_set') AS describer
FROM sys.databases WHERE name = DB_NAME()`;

const RECORDED = `
SELECT @@LANGUAGE AS language, date_format, CAST(@@DATEFIRST AS int) AS date_first
FROM sys.dm_exec_sessions WHERE session_id = @@SPID`;

export interface Server {
  database: string;
  /** ALLOW_SNAPSHOT_ISOLATION is on. */
  allowsSnapshots: boolean;
  /** READ_COMMITTED_SNAPSHOT is on. */
  versionsStatements: boolean;
  /** A table lock holds up writers. A readable secondary ignores the hint, and so may a look-alike. */
  honoursLocks: boolean;
  /** It has sys.dm_exec_describe_first_result_set. */
  describesOrigins: boolean;
  /** Those that decide which rows match. */
  settings: Record<string, string>;
  /** Milliseconds. */
  lockTimeout: string;
  splitRefusal?: string;
}

/** Applies the session, and learns what the server is. */
export async function meetServer(channel: Channel, { role, settings: given = {} }: Session): Promise<Server> {
  const settings = { lock_timeout: LOCK_TIMEOUT, ...given };
  await channel.ask(settingStatements(settings).join('; '));
  const [banner, version, edition, database, snapshots, versioned, updateability, describer] = (
    await channel.ask(FACTS)
  )[0]!;
  const [language, dateformat, datefirst] = (await channel.ask(RECORDED))[0] ?? [];
  if (role !== undefined) await channel.ask(`EXECUTE AS USER = ${quoteText(role)}`);
  const recorded = Object.entries({ language, dateformat, datefirst });
  return {
    database: database!,
    allowsSnapshots: snapshots === '1',
    versionsStatements: versioned === '1',
    honoursLocks: banner!.startsWith('Microsoft SQL') && updateability === 'READ_WRITE',
    describesOrigins: describer !== null,
    settings: Object.fromEntries(recorded.filter((entry): entry is [string, string] => Boolean(entry[1]))),
    lockTimeout: settings.lock_timeout,
    splitRefusal: splitRefusalOf(version!, edition!),
  };
}

function splitRefusalOf(version: string, edition: string): string | undefined {
  if (WAREHOUSE_EDITIONS.includes(edition)) return 'the server is a Synapse or Fabric warehouse, which has no OFFSET';
  return parseInt(version) < OLDEST_VERSION ? `the server (${version}) is older than SQL Server 2012` : undefined;
}

function settingStatements(settings: Record<string, string>): string[] {
  const wrong = Object.keys(settings).find(
    (name) => !name.startsWith(CONTEXT) && !SETTINGS.get(name)?.test(settings[name]!),
  );
  if (wrong !== undefined) {
    throw new QueryBasketError('INVALID_OPTION', `The session setting "${wrong}" is unknown, or has a wrong value.`, {
      remedy: `Use ${[...SETTINGS.keys()].join(', ')} or ${CONTEXT}KEY, as docs/mssql.md describes them.`,
    });
  }
  const options = [...SETTINGS.keys()]
    .filter((name) => name in settings)
    .map((name) => `SET ${name.toUpperCase()} ${name === 'language' ? quoteText(settings[name]!) : settings[name]}`);
  const context = Object.entries(settings)
    .filter(([name]) => name.startsWith(CONTEXT))
    .map(
      ([name, value]) => `EXEC sp_set_session_context ${quoteText(name.slice(CONTEXT.length))}, ${quoteText(value)}`,
    );
  return [...options, ...context];
}
