import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { inspect } from 'node:util';
import { postgres } from '@querybasket/postgres';
import { freePort, missing } from '@querybasket/servers';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { scalar, useServer } from './harness.js';

const ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
const failureOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => expect.unreachable(),
    (error: Error) => error,
  );

describe('URLs', () => {
  it.each([
    'mysql://u:hunter2@127.0.0.1/db',
    'postgres://u:hunter2/x@127.0.0.1/db',
    'postgres://u:1/hunter2@127.0.0.1/db',
    'postgres://u:1?hunter2=@127.0.0.1/db',
    'postgres://u:hunter2#@127.0.0.1/db',
    'postgres://u:hunter2@127.0.0.1:99999/db',
    'postgres://u:hunter2@127.0.0.1/db?sslmod=require',
    'postgres://u:hunter2@127.0.0.1,127.0.0.1/db',
  ])('refuses %s without showing the password', async (url) => {
    const error = await failureOf(Promise.resolve().then(() => postgres(url)));
    expect(error).toMatchObject({ code: 'INVALID_URL' });
    expect(inspect(error)).not.toContain('hunter2');
  });
});

describe.skipIf(await missing('postgres', { local: true }))('connecting', () => {
  const context = useServer(`CREATE ROLE odd LOGIN PASSWORD 'p@ss:w/rd+%'`, { tls: true });
  const { open, sql } = context;
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-'));
  const withQuery = (query: string) => open({}, `${context.server.url}?${query}`);
  afterEach(() => vi.unstubAllEnvs());
  afterAll(() => rmSync(directory, { recursive: true }));

  it.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', false],
    ['sslmode=prefer', true],
    ['sslmode=require&channel_binding=require', true],
  ])('encrypts or not with "%s"', async (query, encrypted) => {
    expect(await scalar(await withQuery(query), ENCRYPTED)).toBe(encrypted);
  });

  it('checks the authority', async () => {
    const other = join(directory, 'other.crt');
    writeFileSync(other, rootCertificates[0]!);
    for (const mode of ['require', 'verify-ca', 'verify-full']) {
      expect(await scalar(await withQuery(`sslmode=${mode}&sslrootcert=${context.server.caFile}`), ENCRYPTED)).toBe(
        true,
      );
      await expect(withQuery(`sslmode=${mode}&sslrootcert=${other}`)).rejects.toThrow(/certificate/);
    }
    await expect(withQuery('sslmode=verify-full')).rejects.toMatchObject({
      code: 'CONNECTION_FAILED',
      transient: false,
    });
    await expect(withQuery('sslmode=verify-ca')).rejects.toMatchObject({ code: 'INVALID_OPTION' });
    await expect(withQuery('sslmode=disable&channel_binding=require')).rejects.toThrow(/channel binding/);
  });

  it('checks the name only with verify-full', async () => {
    const named = (mode: string) => ({
      connectionString: `${context.server.url}?sslmode=${mode}&sslrootcert=${context.server.caFile}`,
      ssl: { servername: 'other.invalid' },
    });
    expect(await scalar(await open({}, named('verify-ca')), ENCRYPTED)).toBe(true);
    await expect(open({}, named('verify-full'))).rejects.toThrow(/altnames/);
  });

  it('reads PG variables and the password file', async () => {
    const { host, port } = context.server;
    const file = join(directory, 'pgpass');
    writeFileSync(file, `${host}:${port}:*:odd:p@ss\\:w/rd+%\n`, { mode: 0o600 });
    const variables = { PGHOST: host, PGPORT: `${port}`, PGUSER: 'odd', PGDATABASE: 'postgres', PGSSLMODE: 'disable' };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    vi.stubEnv('PGPASSWORD', undefined);
    vi.stubEnv('PGPASSFILE', join(directory, 'none'));
    await expect(open({}, 'postgres://')).rejects.toMatchObject({ code: 'AUTHENTICATION_FAILED' });
    vi.stubEnv('PGPASSFILE', file);
    const executor = await open({}, 'postgres://');
    expect([await scalar(executor, 'SELECT current_user'), await scalar(executor, ENCRYPTED)]).toEqual(['odd', false]);
  });

  it('takes an encoded password, and one from a function', async () => {
    const { host, port } = context.server;
    const url = `postgres://odd:${encodeURIComponent('p@ss:w/rd+%')}@${host}:${port}/postgres`;
    const options = { host, port, user: 'odd', database: 'postgres', password: () => Promise.resolve('p@ss:w/rd+%') };
    for (const given of [url, options]) expect(await scalar(await open({}, given), 'SELECT current_user')).toBe('odd');
  });

  it('names the address and never the password', async () => {
    const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    onTestFinished(() => void silent.close());
    for (const [port, code, transient] of [
      [context.server.port, 'AUTHENTICATION_FAILED', false],
      [await freePort(), 'CONNECTION_FAILED', true],
      [(silent.address() as AddressInfo).port, 'CONNECTION_FAILED', true],
    ] as const) {
      const timeout = port === context.server.port ? 60 : 1;
      const error = await failureOf(
        open({}, `postgres://odd:hunter2@127.0.0.1:${port}/postgres?connect_timeout=${timeout}`),
      );
      expect(error).toMatchObject({ code, transient, message: expect.stringContaining(`127.0.0.1:${port}`) });
      expect(inspect(error, { depth: 9, showHidden: true })).not.toContain('hunter2');
    }
  });

  it('applies the settings that another connection recorded', async () => {
    const settings = await (await withQuery('options=-c TimeZone=Asia/Tokyo -c DateStyle=SQL,DMY')).settings();
    const executor = await open({ session: { settings, role: 'odd' } });
    expect(await scalar(executor, `SELECT current_user || ('01/02/2031'::timestamptz)::text`)).toBe(
      'odd01/02/2031 00:00:00 JST',
    );
    await expect(open({ session: { settings: { client_encoding: 'LATIN1' } } })).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
  });

  it('knows Redshift and other look-alikes by their version text', async () => {
    const posing = async (banner: string) => {
      await sql(`CREATE OR REPLACE FUNCTION public.version() RETURNS text LANGUAGE sql AS $$ SELECT '${banner}' $$`);
      return withQuery('options=-c search_path=public,pg_catalog');
    };
    await expect(posing('PostgreSQL 8.0.2 on i686-pc-linux-gnu, Redshift 1.0.1')).rejects.toMatchObject({
      remedy: expect.stringMatching(/@querybasket\/redshift.*redshift:\/\//),
    });
    const executor = await posing('CockroachDB CCL v24.1.0');
    expect(executor.splitRefusal).toContain('CockroachDB');
    expect(await scalar(executor, 'SELECT 1')).toBe(1);
  });
});
