import { join } from 'node:path';
import { duckdb, literal } from '../duckdb.js';
import type { Totals } from '../scenario.js';

/** As DuckDB reads the directory's CSV files, which have headers. Decimals lose their point. */
export async function csvTotals(directory: string, columns: readonly string[]): Promise<Totals> {
  const sums = columns.map((column) => `sum(replace(${column}, '.', '')::bigint)::text AS ${column}`).join(', ');
  const files = `read_csv(${literal(join(directory, '*.csv'))}, header = true, all_varchar = true)`;
  const [totals] = await duckdb(`SELECT count(*)::text AS "rows", ${sums} FROM ${files}`);
  return totals as Totals;
}
