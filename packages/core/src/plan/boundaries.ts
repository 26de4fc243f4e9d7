import type { Table } from '../contracts/catalog.js';
import type { KeyCodec } from '../contracts/syntax.js';
import { QueryBasketError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { quoteTable } from '../sql/quote.js';
import { sortClause, type Sort } from './order.js';
import type { Source, SourceField } from './source.js';
import type { PlanRequest, Subject } from './subject.js';

export interface KeyField extends SourceField, Sort {
  codec: KeyCodec;
}

export interface Boundaries {
  /** As exact text, in the key's order. Each may be shorter than the key, but all alike. */
  keys: (string | null)[][];
  /** A tie lay across some boundary, so pages are not all of one size. */
  tied: boolean;
}

/** Pages may be this many times as numerous as was asked, to spare readers a last round that few of them share. */
const MOST_EXTRA_PAGES = 1.15;

/** How many pages an estimate of rows asks for. */
export function pagesFor(rows: number, { splitSize, readers = 1 }: PlanRequest): number {
  const pages = Math.ceil(rows / splitSize);
  const wholeRounds = Math.ceil(pages / readers) * readers;
  return Math.min(LIMITS.pages, wholeRounds <= pages * MOST_EXTRA_PAGES ? wholeRounds : pages);
}

export function tooManyPages(splitSize: number): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', `A split size of ${splitSize} gives over ${LIMITS.pages} pages.`, {
    remedy: 'Use a larger split size.',
  });
}

/** The key of every `splitSize`th row. The server ranks them, so only it decides which keys are equal. */
export async function countedBoundaries(
  subject: Subject,
  source: Source,
  key: readonly KeyField[],
): Promise<Boundaries> {
  const { syntax } = subject.executor;
  const { splitSize } = subject.request;
  const window = `OVER (ORDER BY ${key.map((field) => sortClause(field.expression, field)).join(', ')})`;
  const keyColumns = key.map(({ expression }, at) => `${expression} AS qb_key_${at}`).join(', ');
  const numbered = `SELECT ${keyColumns}, ROW_NUMBER() ${window} AS qb_row, RANK() ${window} AS qb_rank FROM ${source.from}`;
  const texts = key.map(({ codec }, at) => `${codec.toText(`qb_key_${at}`)} AS qb_text_${at}`).join(', ');
  const wanted = `${syntax.remainder('(qb_row - 1)', splitSize)} = 0 AND qb_row BETWEEN 2 AND ${BigInt(splitSize) * BigInt(LIMITS.pages) + 1n}`;
  const rows = await subject.select(
    source.statement(`SELECT qb_row, qb_rank, ${texts} FROM (${numbered}) qb_numbered WHERE ${wanted} ORDER BY qb_row`),
  );
  if (rows.length >= LIMITS.pages) throw tooManyPages(splitSize);
  const distinct = rows.filter(([, rank], at) => rank !== (rows[at - 1]?.[1] ?? '1'));
  return { keys: distinct.map((row) => row.slice(2)), tied: rows.some(([row, rank]) => row !== rank) };
}

/** Boundaries over the start of the key that `columns` of the table's index hold. */
export async function sampledBoundaries(
  subject: Subject,
  key: readonly KeyField[],
  table: Table,
  columns: readonly string[],
): Promise<Boundaries | undefined> {
  const { shape, request, inspection, executor } = subject;
  const rows = inspection.estimatedRows ?? table.estimatedRows;
  if (rows === undefined || rows <= request.splitSize) return undefined;
  const { descending } = key[0]!;
  const turn = key.findIndex((field) => field.descending !== descending);
  const sampled = key.slice(0, Math.min(columns.length, turn < 0 ? key.length : turn));
  if (!(await collatesAsStored(subject, sampled, table, columns))) return undefined;
  // A filter may name what the WITH clause defines.
  const scan = subject.table && !shape.prefix ? shape.scan : undefined;
  const keys = await executor.catalog.sampleKeys?.({
    table,
    key: sampled.map(({ column, codec }, at) => ({
      column: columns[at]!,
      described: column,
      toText: (expression) => codec.toText(expression),
    })),
    scan: scan && { from: scan.from, qualifier: scan.qualifier, where: scan.where && subject.inline(scan.where) },
    pages: pagesFor(rows, request),
  });
  if (!keys) return undefined;
  // The sample has NULLs where the engine puts them, which may not be where the query does.
  const placed = sampled.some(({ nulls }) => nulls) ? keys.filter((bound) => !bound.includes(null)) : keys;
  return { keys: (descending ? placed.toReversed() : placed).slice(0, LIMITS.pages - 1), tied: false };
}

/** A sample is in the table's order, while pages compare in the result's. */
async function collatesAsStored(
  { executor }: Subject,
  key: readonly KeyField[],
  table: Table,
  columns: readonly string[],
): Promise<boolean> {
  if (key.every(({ column }) => !column.collation)) return true;
  const { syntax } = executor;
  const list = key.map((_, at) => syntax.quoteName(columns[at]!)).join(', ');
  const stored = await executor.describe(`SELECT ${list} FROM ${quoteTable(syntax, table.name)}`);
  return key.every(({ column }, at) => column.collation?.name === stored[at]?.collation?.name);
}
