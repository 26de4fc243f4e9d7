import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SqlServer } from '@querybasket/servers';
import type { Contender, Totals } from '../scenario.js';
import { arrowBatches, arrowTotals } from '../totals/arrow.js';
import { LINEITEM_SUMS, loadLineitem, loadTenfoldLineitem } from '../workloads/lineitem.js';
import { loadMegabyteRows, MEGABYTE_SUMS } from '../workloads/megabyte-rows.js';
import { querybasketExtract } from './querybasket.js';

/** Stalls hold back a reader of any speed, which a fixed rate might not. */
const STALL = { everyBytes: 200e6, ms: 2000 };
/** About as many bytes as lineitem, and at full size more than the memory allowed. */
const LINEITEM_ROWS_A_MEGABYTE_ROW = 5000;

/** The ways of writing Arrow that tempt a reader to hold its result, by the name of the work. The first is plain. */
export async function memoryContenders(server: SqlServer, rows: number, times: 1 | 10): Promise<[string, Contender][]> {
  const suffix = times === 1 ? '' : '_tenfold';
  const expected = await (times === 1 ? loadLineitem : loadTenfoldLineitem)(server, rows);
  const wide = `megabyte_rows${suffix}`;
  const wideTotals = await loadMegabyteRows(server, wide, times * Math.ceil(rows / LINEITEM_ROWS_A_MEGABYTE_ROW));
  const all = {
    url: server.url,
    sql: `SELECT * FROM lineitem${suffix}`,
    format: 'arrow',
    sums: LINEITEM_SUMS,
  } as const;
  const ways = {
    'Arrow files': querybasketExtract(all),
    'One output file': querybasketExtract({ ...all, to: 'one file' }),
    'Ordered output to a slow sink': {
      ...querybasketExtract({ ...all, sql: `${all.sql} ORDER BY l_orderkey, l_linenumber`, to: 'stdout' }),
      sink: (stdout, output) => pipeline(stdout, stalling, createWriteStream(join(output, 'all.arrow'))),
      totals: orderedTotals,
    } satisfies Contender,
    'Rows of 1 MB': {
      ...querybasketExtract({ ...all, sql: `SELECT * FROM ${wide}`, sums: MEGABYTE_SUMS }),
      expected: wideTotals,
    },
  };
  return Object.entries(ways).map(([work, way]) => [work, { expected, ...way, name: `${work}, ${times}×` }]);
}

async function* stalling(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let sinceStall = STALL.everyBytes;
  for await (const chunk of chunks) {
    yield chunk;
    if ((sinceStall += chunk.length) < STALL.everyBytes) continue;
    sinceStall = 0;
    await sleep(STALL.ms);
  }
}

async function orderedTotals(output: string): Promise<Totals> {
  let last = 0n;
  for await (const batch of arrowBatches(output)) {
    for (const key of batch.getChild('l_orderkey')!.toArray() as BigInt64Array) {
      if (key < last) throw new Error(`Key ${key} came after ${last}.`);
      last = key;
    }
  }
  return arrowTotals(output, LINEITEM_SUMS);
}
