import { join } from 'node:path';
import { duckdb, literal } from '../duckdb.js';
import type { Totals } from '../scenario.js';

/** As DuckDB reads the directory's Parquet files. Decimals lose their point; `cents` is as in `arrowTotals`. */
export async function parquetTotals(
  directory: string,
  columns: readonly string[],
  cents: readonly string[] = [],
): Promise<Totals> {
  const exact = (column: string): string => (cents.includes(column) ? `${column}::decimal(18, 2)` : column);
  const sums = columns.map((column) => `replace(sum(${exact(column)})::text, '.', '') AS ${column}`).join(', ');
  const files = literal(join(directory, '*.parquet'));
  const [totals] = await duckdb(`SELECT count(*)::text AS "rows", ${sums} FROM read_parquet(${files})`);
  return totals as Totals;
}
