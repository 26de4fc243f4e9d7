import { join } from 'node:path';
import { duckdb, literal } from '../duckdb.js';
import type { Totals } from '../scenario.js';

/** As DuckDB reads the directory's Parquet files. Decimals lose their point. */
export async function parquetTotals(directory: string, columns: readonly string[]): Promise<Totals> {
  const sums = columns.map((column) => `replace(sum(${column})::text, '.', '') AS ${column}`).join(', ');
  const files = literal(join(directory, '*.parquet'));
  const [totals] = await duckdb(`SELECT count(*)::text AS "rows", ${sums} FROM read_parquet(${files})`);
  return totals as Totals;
}
