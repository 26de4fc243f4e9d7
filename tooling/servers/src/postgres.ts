import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeCertificates } from './certificates.js';
import { programOf } from './programs.js';
import { run } from './run.js';
import { freePort, handToServer, HOST, Sandbox, secret } from './sandbox.js';
import { addressOf, localControls, offeredControls, offeredFor, type ServerOptions, type SqlServer } from './server.js';
import { initialiseFromTemplate } from './template.js';

export interface PostgresOptions extends ServerOptions {
  /** A data directory that is kept after `stop` and used again. As root, it must be somewhere `nobody` can reach. */
  directory?: string;
}

export async function psqlFor(url: URL): Promise<Omit<SqlServer, 'stop' | 'restart' | 'log'>> {
  const client = await programOf('postgres', 'psql');
  const args = ['-X', '-q', '-A', '-t', '-w', '-F', '\t', '-v', 'ON_ERROR_STOP=1', '-d', url.href];
  return {
    ...addressOf(url, 5432),
    database: url.pathname.slice(1),
    client,
    sql: (input) => run(client, args, { input, env: { PGCLIENTENCODING: 'UTF8' } }),
  };
}

async function freshDatabase(offered: URL): Promise<SqlServer> {
  const admin = await psqlFor(offered);
  const url = new URL(offered);
  url.pathname = `querybasket_${secret()}`;
  const fresh = await psqlFor(url);
  await admin.sql(`CREATE DATABASE ${fresh.database}`);
  return { ...fresh, ...offeredControls(() => admin.sql(`DROP DATABASE IF EXISTS ${fresh.database} WITH (FORCE)`)) };
}

function dataOf(sandbox: Sandbox, { directory }: PostgresOptions): string {
  return directory ? resolve(directory) : sandbox.path('data');
}

async function serve(sandbox: Sandbox, url: URL, options: PostgresOptions): Promise<SqlServer> {
  const tls = options.tls ? await makeCertificates(sandbox) : undefined;
  url.port = String(await freePort());
  const settings = {
    listen_addresses: HOST,
    port: url.port,
    unix_socket_directories: '',
    shared_buffers: '32MB',
    timezone: 'UTC',
    ...(!options.durable && { fsync: 'off', full_page_writes: 'off' }),
    ...(tls && { ssl: 'on', ssl_cert_file: tls.certFile, ssl_key_file: tls.keyFile }),
    ...options.settings,
  };
  const psql = await psqlFor(url);
  await sandbox.start({
    program: await programOf('postgres'),
    args: [
      '-D',
      dataOf(sandbox, options),
      ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    probe: () => psql.sql('SELECT 1'),
    stopSignal: 'SIGINT',
  });
  return { ...psql, ...localControls(sandbox), caFile: tls?.caFile };
}

/** An empty UTF-8 database, and a superuser who logs in with a password. */
export async function startPostgres(options: PostgresOptions = {}): Promise<SqlServer> {
  const offered = offeredFor('postgres', options);
  if (offered) return freshDatabase(offered);

  const initdb = await programOf('postgres', 'initdb');
  const sandbox = new Sandbox('postgres', 'SIGQUIT');
  const data = dataOf(sandbox, options);
  const passwordFile = join(data, 'test-password');
  async function initialise(): Promise<void> {
    const password = secret();
    mkdirSync(data, { recursive: true });
    handToServer(data);
    await sandbox.run(initdb, [
      ...['-D', data, '--username=postgres', '--auth=scram-sha-256', '--encoding=UTF8', '--locale=C', '--no-sync'],
      `--pwfile=${sandbox.write('password', password)}`,
    ]);
    writeFileSync(passwordFile, password);
    handToServer(passwordFile);
  }
  if (!options.directory) await initialiseFromTemplate(data, initdb, initialise);
  else if (!existsSync(passwordFile)) await initialise();
  const url = new URL(`postgres://postgres:${readFileSync(passwordFile, 'utf8')}@${HOST}/postgres`);
  const server = await serve(sandbox, url, options);
  // Data that is kept gets a clean shutdown: recovery would empty its unlogged tables and reset its statistics.
  return options.directory ? { ...server, stop: () => sandbox.halt(false).then(() => server.stop()) } : server;
}

export interface Standby extends SqlServer {
  /** Resolves once the standby has replayed all that the primary had written when it was called. */
  caughtUp(): Promise<void>;
}

/** A hot standby that streams from `primary`, which was started with `{ local: true }`. */
export async function startPostgresStandby(primary: SqlServer, options: ServerOptions = {}): Promise<Standby> {
  const backup = await programOf('postgres', 'pg_basebackup');
  const sandbox = new Sandbox('standby', 'SIGQUIT');
  await sandbox.run(backup, [
    '-d',
    primary.url,
    '-D',
    'data',
    '--write-recovery-conf',
    '--checkpoint=fast',
    '--no-sync',
  ]);
  const standby = await serve(sandbox, new URL(primary.url), options);
  return {
    ...standby,
    async caughtUp(): Promise<void> {
      const position = (await primary.sql('SELECT pg_current_wal_flush_lsn()')).trim();
      await standby.sql(
        `DO $$ BEGIN WHILE pg_last_wal_replay_lsn() < '${position}' LOOP PERFORM pg_sleep(0.05); END LOOP; END $$`,
      );
    },
  };
}
