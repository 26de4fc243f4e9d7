import { uniqueNames } from '@querybasket/core/internal';
import { folded, invalidInput } from '@querybasket/lookup/internal';
import { CsvError, parse, type Options } from 'csv-parse/sync';
import { count } from '../quantities.js';
import { warn } from '../terminal.js';
import type { Entry, InputFile } from './entry.js';
import { checkRowLength } from './lines.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_ENDS = /\r\n|\n|\r/g;
const LINE = /[^\r\n]*(?:\r\n|\n|\r|$)/g;
const FILLED = /[^\s,;|]/;
/** How far down the header may be. */
const TITLE_LINES = 20;

interface Header {
  options: Options;
  /** Where it starts in the text. */
  offset: number;
  linesAbove: number;
  /** How many labels it has. */
  width: number;
}

/** The header is the first row that has every field in `wanted`, which tells it from a title and shows the delimiter. */
export async function readCsv(
  pieces: AsyncGenerator<string, void>,
  wanted: readonly string[],
  delimiter: string | undefined,
): Promise<InputFile | undefined> {
  const delimiters = delimiter ? [delimiter] : DELIMITERS;
  let head = '';
  let header: Header | undefined;
  while (!header && (head.match(LINE_ENDS)?.length ?? 0) < TITLE_LINES) {
    const next = await pieces.next();
    if (next.done) break;
    header = findHeader((head += next.value), wanted, delimiters);
    // Only the next line tells a header of one field from a title.
    if (header?.width === 1 && !FILLED.test(head.slice(header.offset).replace(/^.*/, ''))) header = undefined;
  }
  header ??= findHeader(head, wanted, delimiters) ??
    findHeader(head, [], delimiters) ?? { options: optionsFor(delimiters[0]!), offset: 0, linesAbove: 0, width: 0 };
  if (FILLED.test(head.slice(0, header.offset)))
    warn(`Skipped ${count(header.linesAbove, 'line')} above the input's header.`);

  const records = recordsOf(head.slice(header.offset), pieces, header);
  const first = await records.next();
  if (first.done) return undefined;
  const labels = first.value.cells.map((cell) => (cell as string | null)?.trim() ?? '');
  const names = uniqueNames(labels.slice(0, labels.findLastIndex(Boolean) + 1));
  const repeated = wanted.find((name) => labels.filter((label) => label === name).length > 1);
  if (repeated) throw invalidInput(`The input has two fields named "${repeated}".`, 'Rename one of them.');

  async function* entries(): AsyncGenerator<Entry> {
    for await (const entry of records) {
      const { cells } = entry;
      while (cells.length > names.length && !cells.at(-1)) cells.pop();
      if (cells.length !== names.length) {
        const remedy = 'Put a field that holds the delimiter in double quotes, or give --delimiter.';
        entry.fault = invalidInput(
          `It has ${count(cells.length, 'field')}, and the header has ${names.length}.`,
          remedy,
        );
      }
      yield entry;
    }
  }
  const fields = names.map((name) => ({ name, type: 'text' as const }));
  return { fields, entries: entries(), unit: 'line', semicolons: header.options.delimiter === ';' };
}

function findHeader(head: string, wanted: readonly string[], delimiters: readonly string[]): Header | undefined {
  let linesAbove = 0;
  let lone: Header | undefined;
  for (const { index: offset, 0: line } of head.matchAll(LINE)) {
    if (linesAbove === TITLE_LINES) break;
    const readings = delimiters
      .map((delimiter) => optionsFor(delimiter, line))
      .map((options) => ({ options, labels: firstRecord(head.slice(offset), options).map(folded) }))
      .filter(({ labels }) => wanted.every((name) => labels.includes(folded(name))))
      .sort((left, right) => right.labels.length - left.labels.length);
    const [best] = readings;
    const header = best && { options: best.options, offset, linesAbove, width: best.labels.filter(Boolean).length };
    linesAbove++;
    if (!FILLED.test(line)) continue;
    // A title may be the very name that is wanted, as "Product" above "Product;Quantity".
    if (lone) return header && header.width > 1 ? header : lone;
    if (header?.width === 1 && wanted.length > 0) lone = header;
    else if (header) return header;
  }
  return lone;
}

function firstRecord(text: string, options: Options): string[] {
  try {
    return parse(text, { ...options, to: 1 })[0] ?? [];
  } catch {
    return [];
  }
}

/** Where the header has a space after each delimiter, the rows' spaces are not data either. */
function optionsFor(delimiter: string, header = ''): Options {
  const [, ...labels] = header.split(delimiter);
  const ltrim = delimiter !== '\t' && labels.length > 0 && labels.every((label) => label.startsWith(' '));
  return { delimiter, ltrim, record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };
}

/** Parses piece by piece, as the parser's own stream keeps each row back until the next has begun. */
async function* recordsOf(
  start: string,
  pieces: AsyncIterator<string, void>,
  { options, linesAbove }: Header,
): AsyncGenerator<Entry, void> {
  let number = linesAbove + 1;
  for (let text = start; ;) {
    const { records, rest, error } = parseSome(text, options);
    for (const [cells, written] of records) {
      if (cells.some((cell) => cell?.trim()) || written.trim() === '""') yield { number, cells, text: written };
      number += written.match(LINE_ENDS)?.length ?? 0;
    }
    const next = !error || error.code === 'CSV_QUOTE_NOT_CLOSED' ? await pieces.next() : undefined;
    if (next?.done && !error) return;
    if (!next || next.done) {
      const fault = next ? 'a quote that is never closed' : 'a quote in the middle of a field';
      const remedy = 'Enclose the whole field in double quotes, and double each quote inside it.';
      throw invalidInput(`Line ${number} of the input has ${fault}.`, remedy, error);
    }
    checkRowLength(rest.length);
    text = rest + next.value;
  }
}

type Parsed = [cells: (string | null)[], written: string];

function parseSome(text: string, options: Options): { records: Parsed[]; rest: string; error?: CsvError } {
  const buffer = Buffer.from(text);
  const records: Parsed[] = [];
  let parsed = 0;
  const take = (cells: string[], { bytes }: { bytes: number }): null => {
    const written = buffer.toString('utf8', parsed, (parsed = bytes));
    // An empty field is NULL unless it is quoted. Asking about quotes is slow, so few rows do.
    const exact = cells.includes('') && written.includes('""');
    const [values] = exact
      ? parse(written, { ...options, cast: (cell, { quoting }) => (quoting ? cell : cell || null) })
      : [cells.map((cell) => cell || null)];
    records.push([values, written]);
    return null;
  };
  try {
    parse(buffer, { ...options, on_record: take });
    return { records, rest: '' };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { records, rest: buffer.toString('utf8', parsed), error };
  }
}
