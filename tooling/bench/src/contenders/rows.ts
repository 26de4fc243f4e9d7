import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Contender, Totals } from '../scenario.js';

export function pgQueryStream(url: string, sql: string, sums: readonly string[]): Contender {
  const manifest = readFileSync(new URL('../package.json', import.meta.resolve('pg-query-stream')), 'utf8');
  const { version } = JSON.parse(manifest) as { version: string };
  return {
    ...rowLoop('pg-query-stream', 'pg-query-stream', [url, sql, ...sums]),
    software: [`pg-query-stream ${version}`],
  };
}

export function mysql2Stream(url: string, sql: string, sums: readonly string[]): Contender {
  const manifest = readFileSync(new URL(import.meta.resolve('mysql2/package.json')), 'utf8');
  const { version } = JSON.parse(manifest) as { version: string };
  return { ...rowLoop("mysql2's row stream", 'mysql2-stream', [url, sql, ...sums]), software: [`mysql2 ${version}`] };
}

export function querybasketRows(url: string, sql: string, sums: readonly string[]): Contender {
  return rowLoop('querybasket, db.rows', 'db-rows', [url, sql, ...sums]);
}

/** A program that takes every row as an object, and prints only the totals. */
function rowLoop(name: string, program: string, args: string[]): Contender {
  const path = fileURLToPath(new URL(`../programs/${program}.js`, import.meta.url));
  return {
    name,
    command: () => [process.execPath, path, ...args],
    totals: (_output, stdout) => Promise.resolve(JSON.parse(stdout) as Totals),
  };
}
