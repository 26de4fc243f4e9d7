import type { SqlServer } from '@querybasket/servers';
import type { Totals } from '../scenario.js';

/** Runs `load` unless an earlier invocation finished loading the same rows, which the table's comment records. */
export async function loadOnce(
  server: SqlServer,
  table: string,
  rows: number,
  load: () => Promise<unknown>,
): Promise<void> {
  const mark = `${rows} rows`;
  if ((await server.sql(`SELECT obj_description(to_regclass('${table}'), 'pg_class')`)).trim() === mark) return;
  console.error(`  loading ${mark} of ${table}`);
  await load();
  // The checkpoint keeps the load's writes out of the first measurement.
  await server.sql(`COMMENT ON TABLE ${table} IS '${mark}'; CHECKPOINT`);
}

/** The server's own count and sums. Decimals lose their point, as in Arrow. */
export async function serverTotals(server: SqlServer, table: string, columns: readonly string[]): Promise<Totals> {
  const sums = columns.map((column) => `sum(${column})`).join(', ');
  const values = (await server.sql(`SELECT count(*), ${sums} FROM ${table}`)).trim().split('\t');
  return Object.fromEntries(
    ['rows', ...columns].map((name, index) => [name, String(BigInt(values[index]!.replace('.', '')))]),
  );
}

/** Two queries that each scan half of a table's blocks: the cheapest split there is. */
export async function halvesOf(server: SqlServer, table: string): Promise<string[]> {
  const block = (await server.sql(`SELECT relpages / 2 FROM pg_class WHERE oid = '${table}'::regclass`)).trim();
  return ['<', '>='].map((operator) => `SELECT * FROM ${table} WHERE ctid ${operator} '(${block},0)'`);
}
