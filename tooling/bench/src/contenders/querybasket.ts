import { fileURLToPath } from 'node:url';
import type { Contender } from '../scenario.js';
import { arrowTotals } from '../totals/arrow.js';
import { parquetTotals } from '../totals/parquet.js';

const BIN = fileURLToPath(import.meta.resolve('querybasket/bin/querybasket.js'));
const READERS = { arrow: arrowTotals, parquet: parquetTotals };

interface Extract {
  url: string;
  sql: string;
  format: keyof typeof READERS;
  sums: readonly string[];
  /** More arguments. Default: a concurrency of 2. */
  flags?: readonly string[];
}

export function querybasketExtract({ url, sql, format, sums, flags = ['--concurrency', '2'] }: Extract): Contender {
  return {
    name: 'querybasket',
    command: (output) => [process.execPath, BIN, 'extract', url, sql, '--to', output, '--format', format, ...flags],
    totals: (output) => READERS[format](output, sums),
  };
}
