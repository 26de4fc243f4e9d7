// The ways in which a user gets a query's rows, each giving plain cells for the judge.
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Basket, Database, ExtractOptions, ExtractSummary, Query, ReadOptions } from '@querybasket/core';
import { parse as parseCsv } from 'csv-parse/sync';
import { parse as parseJson } from 'lossless-json';
import type { Cell } from './cells.js';

export type TextFormat = 'csv' | 'jsonl';

export interface Extracted {
  summary: ExtractSummary;
  rows: Cell[][];
  /** From the CSV header, or the first JSON line. */
  columns: string[];
  text: string;
}

/** For tests that do not look at warnings. */
export const quietly = { onWarning: (): void => {} };

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export function cellsOf(rows: readonly Record<string, Cell>[]): Cell[][] {
  return rows.map((row) => Object.values(row));
}

/** The rows of each page, fetched as a page object or as its inlined text. */
export async function fetchPages(db: Database, basket: Basket, as: 'pages' | 'queries'): Promise<Cell[][][]> {
  const pages: Cell[][][] = [];
  for (const page of basket[as]) pages.push(cellsOf(await db.fetch(page)));
  return pages;
}

export async function readRows(db: Database, query: Query, options?: ReadOptions): Promise<Cell[][]> {
  return cellsOf(await collect(db.rows(query, { ...quietly, ...options })));
}

export async function inDirectory<Result>(work: (directory: string) => Promise<Result>): Promise<Result> {
  const directory = await mkdtemp(join(tmpdir(), 'querybasket-conformance-'));
  try {
    return await work(`${directory}/`);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** The text of a directory's parts, in the order of their names. */
export async function readParts(directory: string): Promise<string[]> {
  const names = (await readdir(directory)).filter((name) => name.startsWith('part-')).sort();
  return Promise.all(names.map((name) => readFile(join(directory, name), 'utf8')));
}

export function extractRows(
  db: Database,
  query: Query,
  format: TextFormat,
  options?: Omit<ExtractOptions, 'to' | 'format'>,
): Promise<Extracted> {
  return inDirectory(async (to) => {
    const summary = await db.extract(query, { ...quietly, ...options, to, format });
    const parts = await readParts(to);
    const tables = parts.map(format === 'csv' ? csvTable : jsonlTable);
    const columns = tables.find((table) => table.columns.length > 0)?.columns ?? [];
    return { summary, columns, rows: tables.flatMap(({ rows }) => rows), text: parts.join('') };
  });
}

function csvTable(text: string): Pick<Extracted, 'columns' | 'rows'> {
  const [header = [], ...rows] = parseCsv(text, {
    cast: (field, { quoting }) => (field === '' && !quoting ? null : field),
  });
  return { columns: header, rows };
}

function jsonlTable(text: string): Pick<Extracted, 'columns' | 'rows'> {
  const objects = text
    .split('\n')
    .slice(0, -1)
    .map((line) => parseJson(line) as Record<string, Cell>);
  return { columns: Object.keys(objects[0] ?? {}), rows: cellsOf(objects) };
}
