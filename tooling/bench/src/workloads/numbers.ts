import type { SqlServer } from '@querybasket/servers';
import type { Totals } from '../scenario.js';
import { loadOnce, serverTotals } from './postgres.js';

/** A table `numbers` with only a key, so that its pages cost next to nothing to read. */
export async function loadNumbers(server: SqlServer, rows: number): Promise<Totals> {
  await loadOnce(server, 'numbers', rows, () =>
    server.sql(`
      DROP TABLE IF EXISTS numbers;
      CREATE TABLE numbers (id integer PRIMARY KEY);
      INSERT INTO numbers SELECT generate_series(1, ${rows});
      VACUUM (FREEZE, ANALYZE) numbers`),
  );
  return serverTotals(server, 'numbers', ['id']);
}
