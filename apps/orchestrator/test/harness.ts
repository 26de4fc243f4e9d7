import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { createClient, createWorker } from '@querybasket/orchestrator';
import { postgres } from '@querybasket/postgres';
import { startPostgres, startRedis, type RedisServer, type SqlServer } from '@querybasket/servers';
import { beforeAll, expect, onTestFinished, vi } from 'vitest';

export const ROWS = 2000;
export const ALL_IDS = Array.from({ length: ROWS }, (_, at) => at + 1);
export const ITEMS = { database: 'db', query: 'SELECT * FROM items ORDER BY id', splitSize: 200 };
/** Pages past id 1000 wait on the server, in mid-stream, until `openGate`. */
export const GATED = { ...ITEMS, query: 'SELECT id, note, gate(id) FROM items', key: 'id', assumeRepeatable: true };

const SETUP = `
  CREATE TABLE items (id int PRIMARY KEY, note text);
  INSERT INTO items SELECT n, 'private note ' || n FROM generate_series(1, ${ROWS}) n;
  ANALYZE items;
  CREATE FUNCTION gate(id int) RETURNS int STABLE LANGUAGE plpgsql AS $$ BEGIN
    IF id > 1000 AND id % 50 = 0 THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
    RETURN 0;
  END $$`;

export const servers = {} as { postgres: SqlServer; redis: RedisServer };

/** Without autovacuum nothing commits unasked, so a test decides whether two snapshots are one instant. */
export function useServers(redisOptions = {}) {
  beforeAll(async () => {
    [servers.postgres, servers.redis] = await Promise.all([
      startPostgres({ settings: { autovacuum: false } }),
      startRedis({ local: true, ...redisOptions }),
    ]);
    await servers.postgres.sql(SETUP);
    return () => Promise.all([servers.postgres.stop(), servers.redis.stop()]);
  });
}

export const until = <T>(condition: () => T) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });
export const sql = async (text: string) => (await servers.postgres.sql(text)).trim();

/** The workers' connections. */
export async function backends(where = 'true') {
  const ours = `backend_type = 'client backend' AND application_name <> 'psql'`;
  return Number(await sql(`SELECT count(*) FROM pg_stat_activity WHERE ${ours} AND ${where}`));
}

export const atGate = () => backends(`wait_event = 'advisory'`);

/** Gives the function that opens it. The lock is no write, so it leaves the instant as it is. */
export async function closeGate() {
  const psql = spawn(servers.postgres.client, ['-X', servers.postgres.url], { stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(psql, 'close');
  const openGate = async () => void (await (psql.stdin.end() && closed));
  onTestFinished(openGate);
  psql.stdin.write('SELECT pg_advisory_lock(1);\n');
  await once(psql.stdout, 'data');
  return openGate;
}

/** One test's own prefix, directory, client and workers. */
export function fleet(clientOptions = {}) {
  const queue = { redis: servers.redis.url, prefix: `t${randomUUID().slice(0, 8)}` };
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-queue-'));
  const client = createClient({ ...queue, ...clientOptions });
  onTestFinished(async () => {
    await client.close();
    rmSync(directory, { recursive: true, force: true });
  });

  function worker(options = {}, database = {}) {
    const made = createWorker({
      ...queue,
      databases: options.databases ?? { db: postgres(servers.postgres.url, database) },
      tasks: { ids: new URL('tasks.js', import.meta.url) },
      concurrency: 2,
      roots: [directory],
      onLog: () => undefined,
      ...options,
    });
    onTestFinished(() => made.close({ signal: AbortSignal.abort() }));
    return made;
  }

  async function workerProcess({ cwd = directory, env = {}, ...options } = {}) {
    const settings = { ...queue, url: servers.postgres.url, concurrency: 2, lockDuration: 1500, ...options };
    const entry = fileURLToPath(new URL('worker-process.js', import.meta.url));
    const child = spawn(process.execPath, [entry, JSON.stringify(settings)], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'close');
    onTestFinished(async () => void (child.kill('SIGKILL'), await exited));
    const log = [];
    createInterface(child.stdout).on('line', (line) => log.push(JSON.parse(line)));
    const logged = (event) => until(() => log.find((entry) => entry.event === event));
    await logged('worker.ready');
    return { child, exited, log, logged };
  }

  const path = (...names) => join(directory, ...names);
  /** The pages that the task has started, each with its process. */
  const starts = () =>
    (existsSync(path('log')) ? readFileSync(path('log'), 'utf8').trim().split('\n') : []).map((line) => {
      const [page, pid] = line.split(' ').map(Number);
      return { page, pid };
    });
  return { queue, client, worker, workerProcess, path, starts };
}

export async function expectEveryRow(files: string) {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  const found = await connection.runAndReadAll(`SELECT id::int, note FROM '${files}' ORDER BY id`);
  connection.closeSync();
  instance.closeSync();
  expect(found.getRows()).toEqual(ALL_IDS.map((id) => [id, `private note ${id}`]));
}
