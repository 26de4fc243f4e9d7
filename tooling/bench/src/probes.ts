import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SqlServer } from '@querybasket/servers';
import type { Contender } from './scenario.js';

type Probe = Contender['probe'];

const OTHER_SESSIONS = `SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`;

/** Rows and index entries that PostgreSQL counts as read during a run, planning included, over the table's rows. */
export function rowsRead(server: SqlServer, table: string, rows: number): Probe {
  const counter = async (): Promise<number> => {
    // A session hands in its counts as it ends.
    while (Number(await server.sql(OTHER_SESSIONS)) > 0) await sleep(50);
    const entries = `SELECT coalesce(sum(idx_tup_read), 0) FROM pg_stat_user_indexes WHERE relname = '${table}'`;
    return Number(
      await server.sql(`SELECT seq_tup_read + (${entries}) FROM pg_stat_user_tables WHERE relname = '${table}'`),
    );
  };
  return async () => {
    const before = await counter();
    return async () => {
      const read = (await counter()) - before;
      if (read < rows)
        throw new Error(`The server counted ${read} of ${rows} rows, so its counters cannot be trusted.`);
      return read / rows;
    };
  };
}

/** The rows of an extract's largest page over the target. */
export function largestPage(splitSize: number): Probe {
  return () => Promise.resolve(async (output) => Math.max(...(await readPageSizes(output))) / splitSize);
}

/** The pages that an extract to a directory wrote. */
export const countPages: Probe = () => Promise.resolve(async (output) => (await readPageSizes(output)).length);

async function readPageSizes(output: string): Promise<number[]> {
  const manifest = await readFile(join(output, '_manifest.json'), 'utf8');
  const { parts } = JSON.parse(manifest) as { parts: { page: number; rows: number }[] };
  const pages = new Map<number, number>();
  for (const { page, rows } of parts) pages.set(page, (pages.get(page) ?? 0) + rows);
  return [...pages.values()];
}

export const ROWS_READ_TARGET = { probed: 'Rows read / table', maxProbed: 1.2 };
