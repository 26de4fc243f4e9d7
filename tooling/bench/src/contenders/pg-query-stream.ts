import { fileURLToPath } from 'node:url';
import type { Contender, Totals } from '../scenario.js';

const PROGRAM = fileURLToPath(new URL('../programs/pg-query-stream.js', import.meta.url));

/** It only reads: unlike querybasket it encodes and writes nothing. */
export function pgQueryStream(url: string, sql: string, sums: readonly string[]): Contender {
  return {
    name: 'pg-query-stream',
    command: () => [process.execPath, PROGRAM, url, sql, ...sums],
    totals: (_output, stdout) => Promise.resolve(JSON.parse(stdout) as Totals),
  };
}
