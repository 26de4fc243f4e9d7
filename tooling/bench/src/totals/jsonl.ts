import { join } from 'node:path';
import { duckdb, literal } from '../duckdb.js';
import type { Totals } from '../scenario.js';

/** As DuckDB reads the directory's JSONL files. The `cents` columns lose their point, and the others are integers. */
export async function jsonlTotals(
  directory: string,
  columns: readonly string[],
  cents: readonly string[] = [],
): Promise<Totals> {
  const types = columns.map((column) => `${column}: '${cents.includes(column) ? 'decimal(18, 2)' : 'bigint'}'`);
  const sums = columns.map((column) => `replace(sum(${column})::text, '.', '') AS ${column}`).join(', ');
  const files = `read_ndjson(${literal(join(directory, '*.jsonl'))}, columns = {${types.join(', ')}})`;
  const [totals] = await duckdb(`SELECT count(*)::text AS "rows", ${sums} FROM ${files}`);
  return totals as Totals;
}
