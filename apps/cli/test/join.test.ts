import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { missing, startRedis } from '@querybasket/servers';
import Driver from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { BIN, duckdb, expectFailure, workspace } from './command.js';

const EXAMPLE = fileURLToPath(new URL('../../../examples/join-employees', import.meta.url));
const CLUSTER = ['--cluster', 'shards/cluster.json'];
const TOTALS =
  'SELECT MGRNO, sum(SALARY) AS pay FROM DEPARTMENT, EMPLOYEE WHERE ADMRDEPT = WORKDEPT GROUP BY 1 ORDER BY 1';
const PAY = 'MGRNO,pay\n000010,132500\n000050,144460\n';
const lines = (text) => text.replaceAll('\r\n', '\n');

function withExample(env = {}) {
  const space = workspace(env);
  cpSync(EXAMPLE, space.path('shards'), { recursive: true, filter: (path) => !path.endsWith('.db') });
  return space;
}

async function withEmployees(env = {}) {
  const space = withExample(env);
  space.write('empty.db', '');
  for (const table of ['department', 'employee']) {
    await space.succeed('distribute', 'sqlite:empty.db', `@shards/${table}s.sql`, ...CLUSTER, '--table', table);
  }
  return space;
}

it('runs the example on three SQLite files', async () => {
  const { path, write } = withExample();
  write('querybasket', `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  chmodSync(path('querybasket'), 0o755);
  const env = { ...process.env, PATH: path('.') + delimiter + process.env.PATH };
  const { stdout, stderr } = await promisify(execFile)('sh', [path('shards', 'run.sh')], { env });

  expect(stdout.match(/(?<=^Join EMPLOYEE: )\w+/gm)).toEqual(['collocated', 'directed', 'repartitioned', 'broadcast']);
  expect(stderr.match(/(?<=^Wrote )\d+/gm)).toEqual(['8', '4', '4', '6']);
  expect(lines(stdout)).toContain('\nPlanning,Christine,Haas\n');
  expect(stderr.split('Wrote')[2].match(/(?<=Moved DEPARTMENT: ).*/g)).toEqual(
    ['SYSA -> SYSA', 'SYSA -> SYSC', 'SYSB -> SYSA', 'SYSC -> SYSC'].map((way) => `${way}, 1 row`),
  );
  const driver = new Driver(path('shards', 'b.db'));
  expect(driver.prepare('SELECT LASTNAME FROM EMPLOYEE').pluck().all()).toEqual(['Geyer', 'Stern']);
  driver.close();
});

it('takes nodes from --config and paths from beside the file, and explains its refusals', async () => {
  const { path, write, run, succeed } = await withEmployees({ C_URL: 'sqlite:shards/c.db' });
  const cluster = readFileSync(path('shards', 'cluster.json'), 'utf8');
  write('shards/cluster.json', cluster.replace('sqlite:c.db', 'third'));
  write('config.json', '{ "databases": { "third": { "urlEnv": "C_URL" } } }');
  await succeed('join', TOTALS, ...CLUSTER, '--config', 'config.json', '--to', 'out/');
  expect(await duckdb(`SELECT sum(pay)::int FROM '${path('out', '*.parquet')}'`)).toEqual([[276960]]);
  await succeed('verify', 'out/');
  expectFailure(await run('join', TOTALS, ...CLUSTER), 2, 'INVALID_URL');
  const tables = Array.from({ length: 33 }, (_, at) => `EMPLOYEE e${at}`).join();
  expectFailure(
    await run('join', `SELECT 1 FROM ${tables}`, ...CLUSTER, '--config', 'config.json'),
    1,
    'LIMIT_EXCEEDED',
  );

  write('shards/cluster.json', cluster.replace('sqlite:c.db', 'sqlite:./b.db'));
  expect((await run('join', TOTALS, ...CLUSTER)).stderr).toContain('would count twice');
  write('shards/cluster.json', cluster.replace(/"version": ?1/, '"version": 2'));
  expectFailure(await run('join', TOTALS, ...CLUSTER), 2, 'INVALID_OPTION');
});

it.skipIf(await missing('redis'))('runs on a worker with --redis', async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const { path, start, succeed } = await withEmployees({ QUERYBASKET_REDIS_URL: redis.url });
  expect(lines((await succeed('join', TOTALS, ...CLUSTER)).stdout)).toBe(PAY);
  const nodes = ['a', 'b', 'c'].flatMap((file) => ['--db', `SYS${file.toUpperCase()}=sqlite:shards/${file}.db`]);
  start(['worker', ...nodes]);
  const { stderr } = await succeed('join', TOTALS, ...CLUSTER, '--redis', '--to', 'pay.csv');
  expect(lines(readFileSync(path('pay.csv'), 'utf8'))).toBe(PAY);
  expect(stderr).toContain('Moved DEPARTMENT: SYSB -> SYSA, 1 row');
  expect((await succeed('join', TOTALS, ...CLUSTER, '--redis', redis.url, '--to', 'out/')).stderr).toMatch(/^Run /);
});
