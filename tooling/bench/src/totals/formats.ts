import type { Totals } from '../scenario.js';
import { arrowTotals } from './arrow.js';
import { csvTotals } from './csv.js';
import { jsonlTotals } from './jsonl.js';
import { parquetTotals } from './parquet.js';

export type Format = 'arrow' | 'parquet' | 'csv' | 'jsonl';

type Reader = (directory: string, columns: readonly string[], cents?: readonly string[]) => Promise<Totals>;

export const TOTALS_OF: Record<Format, Reader> = {
  arrow: arrowTotals,
  parquet: parquetTotals,
  csv: csvTotals,
  jsonl: jsonlTotals,
};

/** One query's result as files, which several programs can make. */
export interface Extract {
  name?: string;
  url: string;
  sql: string;
  format: Format;
  sums: readonly string[];
  /** Those of the sums that this program may not write as decimals of two places. */
  cents?: readonly string[];
}
