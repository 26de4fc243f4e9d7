import type { SqlServer } from '@querybasket/servers';
import type { Totals } from '../scenario.js';
import { loadOnce, serverTotals } from './postgres.js';

export const MEGABYTE_SUMS = ['id', 'body'];

/** Rows of 1,000,000 bytes. They are copies of one compressed value, so the table looks far smaller than its result. */
export async function loadMegabyteRows(server: SqlServer, table: string, rows: number): Promise<Totals> {
  await loadOnce(server, table, rows, () =>
    server.sql(`
      DROP TABLE IF EXISTS ${table};
      CREATE TABLE ${table} (id integer PRIMARY KEY, body bytea);
      INSERT INTO ${table} VALUES (1, repeat(md5(''), 31250)::bytea);
      INSERT INTO ${table} SELECT i, body FROM ${table}, generate_series(2, ${rows}) AS i;
      VACUUM (FREEZE, ANALYZE) ${table};`),
  );
  return serverTotals(server, `(SELECT id, length(body) AS body FROM ${table}) AS lengths`, MEGABYTE_SUMS);
}
