import { quoteTable, unlessRefused, type KeySample, type Table } from '@querybasket/core/dialect-kit';
import type { Link } from '../protocol/link.js';
import { quoteName, quoteText } from '../sql/syntax.js';

/** Some tens of blocks for each page, as the keys within one block may be neighbours. */
const SAMPLED_ROWS_PER_PAGE = 3_000;
const MIN_PERCENT = 0.0001;
const WHOLE_TABLE_PERCENT = 50;

/** Index-organised, clustered, temporary and external tables have no ranges of ROWID to seek. */
const IS_HEAP = `
SELECT 1 FROM all_tables t
WHERE t.owner = :1 AND t.table_name = :2 AND t.iot_type IS NULL AND t.cluster_name IS NULL AND t.temporary = 'N'
  AND NOT EXISTS (SELECT 1 FROM all_external_tables x WHERE x.owner = t.owner AND x.table_name = t.table_name)`;

interface Term {
  expression: string;
  toText(expression: string): string;
}

/** The table, with a SAMPLE clause unless it is small enough to read whole. */
function sampled(table: Table, pages: number): { from: string; whole: boolean } {
  const percent = (100 * pages * SAMPLED_ROWS_PER_PAGE) / (table.estimatedRows || 1);
  const whole = percent >= WHOLE_TABLE_PERCENT;
  const clause = whole ? '' : ` SAMPLE BLOCK (${Math.max(MIN_PERCENT, percent).toFixed(4)})`;
  return { from: quoteTable({ quoteName }, table.name) + clause, whole };
}

/** The first row of each page but the first, in the server's order. */
function dividers(link: Link, terms: readonly Term[], from: string, pages: number): Promise<(string | null)[][]> {
  const keys = terms.map(({ expression }, at) => `${expression} AS qb_key_${at}`).join(', ');
  const order = terms.map(({ expression }) => expression).join(', ');
  return link.query(`
    SELECT ${terms.map((term, at) => term.toText(`qb_key_${at}`)).join(', ')}
    FROM (SELECT ${keys}, ROW_NUMBER() OVER (ORDER BY ${order}) AS qb_row, COUNT(*) OVER () AS qb_rows FROM ${from})
    WHERE qb_row > 1 AND MOD((qb_row - 1) * ${pages}, qb_rows) < ${pages}
    ORDER BY qb_row`);
}

export async function sampleKeys(link: Link, sample: KeySample): Promise<(string | null)[][] | undefined> {
  const { table, key, scan, pages } = sample;
  const { from, whole } = sampled(table, pages);
  if (whole) return undefined;
  const qualifier = scan?.qualifier ?? 'qb_table';
  const terms = key.map((part) => ({ ...part, expression: `${qualifier}.${quoteName(part.column)}` }));
  const source = `${from} ${qualifier}${scan?.where ? ` WHERE ${scan.where}` : ''}`;
  // A policy, or a filter that names the table by its schema, can rule a sample out.
  const keys = await unlessRefused(dividers(link, terms, source, pages));
  return keys && keys.length >= pages - 1 ? keys : undefined;
}

/** Sampled ROWIDs need no right to the dictionary's extents. The outer ends are open, so no row can be missed. */
export async function rowidRanges(
  link: Link,
  table: Table,
  qualifier: string,
  pages: number,
): Promise<string[] | undefined> {
  if (table.estimatedRows === undefined || (await link.query(IS_HEAP, [...table.name])).length === 0) return undefined;
  const term = { expression: 'qb_table.ROWID', toText: (expression: string) => `ROWIDTOCHAR(${expression})` };
  const rows = pages > 1 ? await dividers(link, [term], `${sampled(table, pages).from} qb_table`, pages) : [];
  const bounds = rows.map(([rowid]) => `CHARTOROWID(${quoteText(rowid!)})`);
  return [undefined, ...bounds].map((lower, at) => {
    const limits = [lower && `${qualifier}.ROWID >= ${lower}`, bounds[at] && `${qualifier}.ROWID < ${bounds[at]}`];
    return limits.filter(Boolean).join(' AND ') || '1 = 1';
  });
}
