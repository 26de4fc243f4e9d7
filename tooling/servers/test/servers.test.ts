import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as servers from '@querybasket/servers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';

const { missing, startPgbouncer, startPostgres, startPostgresStandby, startRedis, startS3 } = servers;

async function started<T extends { stop(): Promise<void> }>(starting: Promise<T>) {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

function offer(name: string, url: string) {
  vi.stubEnv(`QUERYBASKET_TEST_${name.toUpperCase()}_URL`, url);
  onTestFinished(() => void vi.unstubAllEnvs());
}

async function listens(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

const engines = [
  [
    'postgres',
    startPostgres,
    'SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
    /password authentication/,
  ],
  ['mariadb', servers.startMariadb, 'SELECT @@have_ssl', /Access denied/],
  ['mysql', servers.startMysql, "SHOW STATUS LIKE 'Ssl_version'", /Access denied/],
] as const;

for (const [name, start, tlsQuery, refusal] of engines) {
  it.skipIf(await missing(name, { local: true }))(
    `${name} has TLS, settings and a password, and restarts`,
    async () => {
      const server = await started(start({ tls: true, settings: { max_connections: 37 } }));
      expect(await server.sql(tlsQuery)).toMatch(/TLSv1|YES/);
      expect(await server.sql(name === 'postgres' ? 'SHOW max_connections' : 'SELECT @@max_connections')).toBe('37\n');
      await server.sql("CREATE TABLE t (a int, b text); INSERT INTO t VALUES (1, 'é😀')");
      await server.restart({ whileDown: async () => expect(await listens(server.port)).toBe(false) });
      expect(await server.sql('SELECT * FROM t')).toBe('1\té😀\n');

      offer(name, server.url);
      const fresh = await start();
      expect(fresh.port).toBe(server.port);
      await expect(fresh.sql('SELECT * FROM t')).rejects.toThrow(/exist/);
      await fresh.stop();
      await expect(fresh.sql('SELECT 1')).rejects.toThrow(fresh.database);

      offer(name, server.url.replace(server.password, 'wrong'));
      await expect(start()).rejects.toThrow(refusal);
    },
  );
}

describe.skipIf(await missing('postgres', { local: true }))('postgres', async () => {
  it('has a standby that follows it', async () => {
    const primary = await started(startPostgres({ local: true }));
    const standby = await started(startPostgresStandby(primary));
    await primary.sql('CREATE TABLE t AS SELECT 7 AS a');
    await standby.caughtUp();
    expect(await standby.sql('SELECT a, pg_is_in_recovery() FROM t')).toBe('7\tt\n');
  });

  it.skipIf(await missing('pgbouncer'))('can be reached through PgBouncer', async () => {
    const server = await started(startPostgres({ local: true }));
    const pooler = await started(startPgbouncer(server));
    await pooler.restart();
    expect(pooler.port).not.toBe(server.port);
    expect(await pooler.sql('SHOW port')).toBe(`${server.port}\n`);
  });

  it('keeps a data directory that it is given', async () => {
    const directory = mkdtempSync(join(tmpdir(), 'querybasket-kept-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const first = await started(startPostgres({ directory }));
    await first.sql('CREATE UNLOGGED TABLE t AS SELECT 7 AS a');
    await first.stop();
    const second = await started(startPostgres({ directory }));
    expect(await second.sql('SELECT a FROM t')).toBe('7\n');
  });

  it('reports the log of a server that cannot start', async () => {
    await expect(startPostgres({ settings: { no_such_setting: 1 } })).rejects.toThrow(/no_such_setting/);
  });

  it('is ended and removed when the test process is killed', async () => {
    const script = `
      const { startPostgres } = await import('@querybasket/servers');
      console.log(JSON.stringify(await startPostgres({ tls: true })));
      process.stdin.resume();`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: import.meta.dirname });
    const { port, caFile } = JSON.parse(String(await once(child.stdout, 'data')));
    expect(await listens(port)).toBe(true);
    child.kill('SIGKILL');
    await expect.poll(() => existsSync(dirname(caFile)), { timeout: 60_000 }).toBe(false);
    expect(await listens(port)).toBe(false);
  });
});

describe.skipIf(await missing('redis', { local: true }))('redis', () => {
  it('keeps its data through a crash when durable', async () => {
    const server = await started(startRedis({ durable: true, tls: true }));
    await server.command('SET', 'a', '1');
    await server.restart({ crash: true });
    expect(await server.command('GET', 'a')).toBe('1');
  });

  it('gives each caller an empty database of an offered server, and leaves used ones alone', async () => {
    const server = await started(startRedis({ local: true }));
    await server.command('SET', 'mine', '1');
    await server.command('MOVE', 'mine', '1');
    offer('redis', server.url);
    const [first, second] = [await startRedis(), await startRedis()];
    expect([first.url, second.url]).toEqual([`${server.url}/2`, `${server.url}/3`]);
    await first.command('SET', 'a', '1');
    await first.stop();
    expect((await server.command('INFO', 'keyspace')).match(/db\d+/g)).toEqual(['db0', 'db1']);
  });
});

it.skipIf(await missing('s3', { local: true }))('s3 honours If-None-Match, and restarts', async () => {
  const server = await started(startS3({ local: true }));
  const create = async (body: string) =>
    (await server.request('key', { method: 'PUT', body, headers: { 'If-None-Match': '*' } })).status;
  expect([await create('first'), await create('second')]).toEqual([200, 412]);
  expect((await fetch(`${server.endpoint}/${server.bucket}/key`)).status).toBe(403);
  await server.restart();
  expect(await (await server.request('key')).text()).toBe('first');

  offer('s3', `http://${server.user}:${server.password}@${server.host}:${server.port}`);
  const fresh = await startS3();
  expect((await fresh.request('key', { method: 'PUT', body: 'other' })).status).toBe(200);
  await fresh.stop();
  expect((await fresh.request('')).status).toBe(404);
});
