// Engines that cannot export a snapshot: the worker that holds it reads every page.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mariadb } from '@querybasket/mariadb';
import { mysql } from '@querybasket/mysql';
import { missing, programOf, startMariadb, startMysql, startRedis } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import { beforeAll, describe, expect, it } from 'vitest';
import { fleet, servers, until } from './harness.js';

const ACCOUNTS = 1000;
const REQUEST = { database: 'db', query: 'SELECT id, balance FROM accounts', key: 'id', splitSize: 100 };
const SETUP = `CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance INTEGER);
  INSERT INTO accounts VALUES ${Array.from({ length: ACCOUNTS }, (_, id) => `(${id}, 100)`).join()};`;
const TRANSFER = `UPDATE accounts SET balance = balance + CASE id WHEN 0 THEN -1 ELSE 1 END WHERE id IN (0, ${ACCOUNTS - 1})`;

async function startSqlite() {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-queue-'));
  const [url, client] = [join(directory, 'bank.db'), await programOf('sqlite3')];
  const sql = async (input) => execFileSync(client, ['-cmd', '.timeout 5000', url], { input });
  await sql('PRAGMA journal_mode = WAL');
  return { url, sql, stop: async () => rmSync(directory, { recursive: true }) };
}

for (const [name, start, open, absent] of [
  ['SQLite', startSqlite, sqlite, await missing('sqlite3')],
  ['MariaDB', startMariadb, mariadb, await missing('mariadb')],
  ['MySQL', startMysql, mysql, await missing('mysql')],
]) {
  describe.skipIf(absent || (await missing('redis')))(`a queued run on ${name}`, () => {
    let server;
    beforeAll(async () => {
      [server, servers.redis] = await Promise.all([start(), startRedis()]);
      await server.sql(SETUP);
      return () => Promise.all([server.stop(), servers.redis.stop()]);
    });

    /** Two workers, whose task moves money after each page. */
    function bank({ database = {}, ...options } = {}) {
      const made = fleet();
      const seen = { workers: new Set(), atOnce: 0, mostAtOnce: 0 };
      for (const worker of [1, 2]) {
        async function total(page, { args }) {
          seen.workers.add(worker);
          seen.mostAtOnce = Math.max(seen.mostAtOnce, ++seen.atOnce);
          if (args?.meet) await until(() => seen.mostAtOnce > 1);
          let sum = 0;
          for await (const { balance } of page.rows()) sum += Number(balance);
          await server.sql(TRANSFER);
          seen.atOnce--;
          return sum;
        }
        const tasks = { total, now: () => Date.now(), never: () => new Promise(() => seen.atOnce++) };
        made.worker({ databases: { db: open(server.url, database) }, tasks, ...options });
      }
      const totalOf = async (request) => {
        const run = await made.client.enqueue({ ...REQUEST, task: 'total', ...request });
        const sums = await run.wait();
        return { ...(await run.status()).summary, total: sums.reduce((sum, each) => sum + each) };
      };
      return { ...made, seen, totalOf };
    }

    it('sees one snapshot by default, while money moves', async () => {
      const { totalOf, seen } = bank();
      const { pages, ...outcome } = await totalOf({});
      expect(outcome).toMatchObject({ total: 100 * ACCOUNTS, rows: ACCOUNTS, consistency: 'snapshot' });
      expect([pages > 5, seen.workers.size]).toEqual([true, 1]);
    });

    it("mixes moments with 'page', which shows that the test above can fail", async () => {
      expect((await bank().totalOf({ consistency: 'page' })).total).toBeGreaterThan(100 * ACCOUNTS);
    });

    it("reads on several connections, up to the worker's concurrency", async () => {
      const { totalOf, seen } = bank();
      expect(await totalOf({ consistency: 'snapshot', args: { meet: true } })).toMatchObject({ total: 100 * ACCOUNTS });
      expect(seen.mostAtOnce).toBe(2);
    });

    it('keeps within the connection limit', async () => {
      const { totalOf, seen } = bank({ database: { maxConnections: 2 } });
      const outcomes = await Promise.all([totalOf({ consistency: 'snapshot' }), totalOf({})]);
      expect([outcomes.map(({ total }) => total), seen.mostAtOnce]).toEqual([Array(2).fill(100 * ACCOUNTS), 1]);
    });

    it('writes every row once', async () => {
      const { client, path } = bank();
      const summary = await (await client.enqueue({ ...REQUEST, to: path('out/') })).wait();
      expect(summary).toMatchObject({ rows: ACCOUNTS, consistency: 'snapshot', strategy: 'key' });
      const parts = readdirSync(path('out')).filter((file) => file.startsWith('part-'));
      const lines = parts.flatMap((file) => readFileSync(path('out', file), 'utf8').trim().split('\n').slice(1));
      expect(lines.map((line) => parseInt(line)).sort((a, b) => a - b)).toEqual([...Array(ACCOUNTS).keys()]);
    });

    it('can be cancelled', async () => {
      const { client, seen } = bank();
      const run = await client.enqueue({ ...REQUEST, task: 'never' });
      await until(() => seen.atOnce > 0);
      await run.cancel();
      await expect(run.wait()).rejects.toMatchObject({ code: 'CANCELLED' });
    });

    it.runIf(name === 'SQLite')('starts pages no faster than the page rate', async () => {
      const started = Date.now();
      const times = await (await bank({ pageRate: 4 }).client.enqueue({ ...REQUEST, task: 'now' })).wait();
      expect(Math.max(...times) - started).toBeGreaterThanOrEqual(2000);
    });
  });
}
