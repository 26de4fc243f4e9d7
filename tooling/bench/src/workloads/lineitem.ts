import { readFile } from 'node:fs/promises';
import type { SqlServer } from '@querybasket/servers';
import type { Totals } from '../scenario.js';
import { loadOnce, serverTotals } from './postgres.js';

export const LINEITEM_SUMS = ['l_orderkey', 'l_partkey', 'l_extendedprice'];

/** Synthetic rows with the 16 column types of TPC-H lineitem, and a composite key. */
export async function loadLineitem(server: SqlServer, rows: number): Promise<Totals> {
  const script = await readFile(new URL('../../workloads/lineitem.postgres.sql', import.meta.url), 'utf8');
  await loadOnce(server, 'lineitem', rows, () => server.sql(`\\set rows ${rows}\n${script}`));
  return serverTotals(server, 'lineitem', LINEITEM_SUMS);
}
