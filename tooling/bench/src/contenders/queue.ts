import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import type { Contender } from '../scenario.js';
import { TOTALS_OF, type Extract } from '../totals/formats.js';
import { BIN } from './querybasket.js';

interface Fleet {
  redis: string;
  workers: number;
  splitSize: number;
}

/** Times `enqueue --wait`. Its workers, which read one page at a time, are running beforehand. */
export function queuedExtract({ url, sql, format, sums, redis, workers, splitSize }: Extract & Fleet): Contender {
  const flags = ['--format', format, '--split-size', String(splitSize), '--redis', redis, '--wait'];
  return {
    name: workers === 1 ? '1 worker' : `${workers} workers`,
    forks: true,
    command: (output) => [process.execPath, BIN, 'enqueue', 'bench', sql, '--to', output, ...flags],
    totals: (output) => TOTALS_OF[format](output, sums),
    async probe() {
      const stops = await Promise.all(Array.from({ length: workers }, () => startWorker(url, redis)));
      return async () => (await Promise.all(stops.map((stop) => stop()))).length;
    },
  };
}

async function startWorker(url: string, redis: string): Promise<() => Promise<unknown>> {
  const args = [BIN, 'worker', '--redis', redis, '--db', `bench=${url}`, '--concurrency', '1', '--root', tmpdir()];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  // A run that fails never stops its workers, and they must not outlive the benchmark.
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  for await (const line of createInterface(child.stderr)) {
    if (!line.includes('worker.ready')) continue;
    child.stderr.resume();
    return () => {
      process.off('exit', kill);
      child.kill('SIGTERM');
      return exited;
    };
  }
  throw new Error('A worker ended before it was ready.');
}
