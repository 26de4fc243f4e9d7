import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, vi } from 'vitest';

export const BIN = fileURLToPath(new URL('../bin/querybasket.js', import.meta.url));

/** An empty directory in which one test runs the real command. */
export function workspace(env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'querybasket-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const path = (...names) => join(cwd, ...names);

  function start(args, { stdout = 'pipe', node = [] } = {}) {
    const child = spawn(process.execPath, [...node, BIN, ...args], {
      cwd,
      // Loading a machine's extra certificates more than doubles the time that Node takes to start.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TMPDIR: cwd, ...env },
      stdio: ['ignore', stdout, 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const seen = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name]?.setEncoding('utf8').on('data', (text) => (seen[name] += text));
    return { child, seen, done: once(child, 'close').then(([status, signal]) => ({ status, signal, ...seen })) };
  }

  const run = (...args) => start(args).done;
  const parts = (directory) =>
    existsSync(path(directory))
      ? readdirSync(path(directory))
          .filter((name) => name.startsWith('part-'))
          .sort()
          .map((name) => path(directory, name))
      : [];

  return {
    path,
    start,
    run,
    parts,
    write: (name, content) => writeFileSync(path(name), content),
    async succeed(...args) {
      const result = await run(...args);
      expect(result.status, result.stderr).toBe(0);
      return result;
    },
  };
}

/** One message: a code and cause, then a remedy. */
export function expectFailure({ status, stderr }, expectedStatus, code) {
  expect(stderr).toMatch(new RegExp(`^error ${code}\\b.*: .+\\n(.*\\n)*  \\S.*\\n$`, 'm'));
  expect(stderr.match(/^error /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(expectedStatus);
}

/** Differs once a file has been written again. */
export function identity(file) {
  const { ino, mtimeNs } = statSync(file, { bigint: true });
  return `${ino} ${mtimeNs}`;
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

export async function duckdb(sql) {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** DuckDB finds the ids 1 to `rows` once each. */
export async function expectEveryId(files, rows) {
  const found = await duckdb(
    `SELECT count(*)::int, count(DISTINCT id)::int, min(id)::int, max(id)::int FROM '${files}'`,
  );
  expect(found).toEqual([[rows, rows, 1, rows]]);
}
