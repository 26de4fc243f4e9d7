import { quoteTable, type KeySample } from '@querybasket/core/dialect-kit';
import type { Channel } from '../protocol/channel.js';
import { explain } from './explain.js';
import { readHeap, type Heap } from './heap.js';
import type { TextRow } from '../protocol/messages.js';
import type { Server } from '../connect/server.js';
import { quoteName } from '../sql/syntax.js';

const MAX_SAMPLE_FRACTION = 0.08;
/** With this many independent samples a page, about one page in a million is twice its target. */
const SAMPLES_PER_PAGE = 40;
/** Evenly spaced blocks do as well with far fewer, where neighbouring rows have neighbouring keys. */
const MIN_BLOCKS_PER_PAGE = 4;
/** The share of a page by which a boundary may move, to where its first column's value begins. */
const MAX_BOUNDARY_SHIFT = 0.05;

/**
 * Samples rows rather than reading the histogram, which may be stale, leaves out common values, and knows nothing of
 * filters or second columns.
 */
export async function sampleKeys(channel: Channel, server: Server, sample: KeySample): Promise<TextRow[] | undefined> {
  const { table, key, pages } = sample;
  const name = quoteTable({ quoteName }, table.name);
  const { from, qualifier, where } = sample.scan ?? { from: name, qualifier: name };
  const filter = `(${where ?? 'true'}\n)`;
  const rows = where
    ? (await explain(channel, `SELECT FROM ${from} WHERE ${filter}`))['Plan Rows']
    : table.estimatedRows;
  if (!rows || rows * MAX_SAMPLE_FRACTION < pages * SAMPLES_PER_PAGE) return undefined;
  const heap = await readHeap(channel, server, table);
  if (!heap) return undefined;

  const select = `SELECT ${key.map(({ column }) => `${qualifier}.${quoteName(column)}`).join(', ')} FROM ${from}`;
  const matchingBlocks = heap.blocks * Math.min(1, rows / (table.estimatedRows ?? rows));
  const sampled = sampleSql(heap, { select, qualifier, filter }, matchingBlocks / pages, rows / pages);
  const names = key.map((_, at) => `k${at}`);
  const found = await channel.query<TextRow>(`
    SELECT (n - lead_start) * ${pages} < total * ${MAX_BOUNDARY_SHIFT}, ${key.map((part, at) => part.toText(names[at]!)).join(', ')}
    FROM (
      SELECT *, pg_catalog.row_number() OVER (ORDER BY ${names.join(', ')}) - 1 AS n, pg_catalog.count(*) OVER () AS total,
        pg_catalog.rank() OVER (ORDER BY k0) - 1 AS lead_start
      FROM (${sampled}) sampled (${names.join(', ')})
    ) numbered
    WHERE total >= ${(pages * SAMPLES_PER_PAGE) / 2} AND n > 0 AND n * ${pages} / total > (n - 1) * ${pages} / total
    ORDER BY n`);
  if (found.length === 0) return undefined;
  // The server tests a page's bounds on every row, and one column is cheaper than several.
  const columns = found.every(([leadSuffices]) => leadSuffices === 't') ? 1 : key.length;
  const keys = found.map((row) => row.slice(1, 1 + columns));
  return keys.filter((texts, at) => at === 0 || texts.some((text, part) => text !== keys[at - 1]![part]));
}

function sampleSql(
  { seeks, largest }: Heap,
  { select, qualifier, filter }: { select: string; qualifier: string; filter: string },
  blocksPerPage: number,
  rowsPerPage: number,
): string {
  const share = Math.min(MAX_SAMPLE_FRACTION, SAMPLES_PER_PAGE / blocksPerPage);
  if (seeks && blocksPerPage * share >= MIN_BLOCKS_PER_PAGE) {
    // One block from each stretch, at a place that varies so as not to fall in step with a pattern in the data.
    // IS TRUE keeps the planner from answering the filter by an index, anew for every block.
    const stride = Math.ceil(1 / share);
    return `
      SELECT querybasket_rows.* FROM (
        SELECT s + (pg_catalog.hashint8(s) & 2147483647) % ${stride}
        FROM pg_catalog.generate_series(0, ${largest - 1}::int8, ${stride}) s
      ) querybasket_blocks (querybasket_block) CROSS JOIN LATERAL (
        ${select} WHERE ${qualifier}.ctid >= ('(' || querybasket_block || ',0)')::tid
          AND ${qualifier}.ctid < ('(' || querybasket_block + 1 || ',0)')::tid AND ${filter} IS TRUE OFFSET 0
      ) querybasket_rows`;
  }
  const [method, fraction] =
    share < MAX_SAMPLE_FRACTION
      ? ['SYSTEM', share]
      : ['BERNOULLI', Math.min(MAX_SAMPLE_FRACTION, (4 * SAMPLES_PER_PAGE) / rowsPerPage)];
  return `${select} TABLESAMPLE ${method} (${100 * fraction}) REPEATABLE (0) WHERE ${filter}`;
}
