import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SqlServer } from '@querybasket/servers';
import { duckdb, literal } from '../duckdb.js';
import { FULL_ROWS, type Totals } from '../scenario.js';
import { loadOnce, serverTotals } from './postgres.js';

export const FLIGHT_SUMS = ['delay', 'distance'];

const SOURCE = fileURLToPath(new URL('../data/flights-3m.parquet', import.meta.resolve('vega-datasets')));
const WHOLE_FILE: Totals = { rows: '3000000', delay: '20003603', distance: '2194861208' };

/** Up to 3,000,000 real US flights of 2001 (US Bureau of Transportation Statistics), with no key. */
export async function loadFlights(server: SqlServer, wanted: number): Promise<Totals> {
  const rows = Math.min(wanted, FULL_ROWS);
  await loadOnce(server, 'flights', rows, () => copyFlights(server, rows));
  // Asked at full size too, so that the first contender does not meet a cold cache.
  const loaded = await serverTotals(server, 'flights', FLIGHT_SUMS);
  return rows === FULL_ROWS ? WHOLE_FILE : loaded;
}

async function copyFlights(server: SqlServer, rows: number): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'querybasket-flights-'));
  const csv = literal(join(scratch, 'flights.csv'));
  try {
    await duckdb(`COPY (FROM read_parquet(${literal(SOURCE)}) LIMIT ${rows}) TO ${csv}`);
    await server.sql(`
      DROP TABLE IF EXISTS flights;
      CREATE TABLE flights (date timestamp, delay integer, distance integer, origin text, destination text);
      \\copy flights FROM ${csv} CSV HEADER
      VACUUM (FREEZE, ANALYZE) flights;`);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
