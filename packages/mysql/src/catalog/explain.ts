import { unlessRefused } from '@querybasket/core/dialect-kit';
import type { Server } from '../connect/server.js';

export interface Step {
  id: string | null;
  kind: string;
  /** Those that it expects to read. What a filter then keeps is a guess, and is left out. */
  rows: number;
}

/** Undefined where the server will not say, as for a view without SHOW VIEW. */
export async function explain({ channel }: Server, sql: string): Promise<Step[] | undefined> {
  const steps = await unlessRefused(channel.records(`EXPLAIN FORMAT=TRADITIONAL ${sql}`));
  return steps?.map(({ id = null, select_type, rows }) => ({ id, kind: select_type ?? '', rows: Number(rows) }));
}
