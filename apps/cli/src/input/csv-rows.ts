import type { QueryBasketError } from '@querybasket/core';
import { invalidInput } from '@querybasket/lookup/internal';
import { CsvError, parse, type Options } from 'csv-parse/sync';
import { count } from '../quantities.js';
import { warn } from '../terminal.js';
import type { Entry } from './entry.js';
import { MAX_ROW_CHARACTERS, rowTooLong } from './lines.js';

export const LINE_ENDS = /\r\n|\n|\r/g;
const [CARRIAGE_RETURN, LINE_FEED] = [13, 10];
/** What looked like the end of a quoted field is followed by more text. */
const CLOSING_ERRORS = ['CSV_INVALID_CLOSING_QUOTE', 'CSV_NON_TRIMABLE_CHAR_AFTER_CLOSING_QUOTE'];
const QUOTE_REMEDY = 'Enclose the whole field in double quotes, and double each quote inside it.';

type Cells = (string | null)[];

/**
 * The header, and then each row. A malformed row has a fault, and reading goes on after it. A stray quote can make
 * many lines look like one row: then only its own line is at fault, and the others are read again.
 *
 * It parses piece by piece, as the parser's own stream keeps each row back until the next has begun.
 */
export async function* readRows(
  start: string,
  pieces: AsyncIterator<string, void>,
  options: Options,
  firstLine: number,
): AsyncGenerator<Entry, void> {
  let rest = Buffer.from(start);
  let number = firstLine;
  let width: number | undefined;
  let inHeader = true;
  let ended = false;
  let warned = false;

  const take = (text: string, cells: Cells, fault?: QueryBasketError): Entry => {
    const entry = { number, cells, text, fault };
    rest = rest.subarray(Buffer.byteLength(text));
    number += text.match(LINE_ENDS)?.length ?? 0;
    return entry;
  };
  const rejectLine = (fault: QueryBasketError): Entry => take(rest.toString('utf8', 0, firstLineEnd(rest)), [], fault);
  const isRow = (line: string): boolean => {
    const [cells = []] = parse(line, { ...options, quote: false });
    return [cells, parseLine(line, options)].some((each) => each && withoutPadding(each, width!).length === width);
  };
  /** Whether a quoted field that holds line breaks is more likely to be rows between two stray quotes. */
  const hidesRows = (text: string): boolean => {
    const later = splitLines(text).slice(1);
    return later.filter(isRow).length > later.length / 2;
  };

  for (;;) {
    const { records, error } = parseSome(rest, options, (cells, text) => {
      if (isBlank(cells, text)) return true;
      width ??= withoutPadding(
        cells.map((cell) => cell?.trim() ?? null),
        0,
      ).length;
      return cells.length === width || withoutPadding(cells, width).length === width || !hidesRows(text);
    });
    for (const [given, text] of records) {
      const blank = isBlank(given, text);
      const cells = inHeader ? given.slice(0, width) : withoutPadding(given, width!);
      inHeader &&= blank;
      const entry = take(text, cells, blank || cells.length === width ? undefined : wrongWidth(cells, width!, text));
      if (blank) continue;
      if (!warned && !entry.fault && number > entry.number + 1 && splitLines(text).every(isRow)) {
        warned = true;
        warn(
          `Line ${entry.number} of the input opens a quote that closes ${count(splitLines(text).length - 1, 'line')} later, so those lines are read as one row. ` +
            'Each also has as many fields as the header: if they are separate rows, remove the stray quotes.',
        );
      }
      yield entry;
    }

    if (error === 'hidden rows' || (error && CLOSING_ERRORS.includes(error.code))) yield rejectLine(strayQuote());
    else if (error && error.code !== 'CSV_QUOTE_NOT_CLOSED') {
      const text = rest.toString('utf8', 0, faultyRowEnd(rest, options));
      yield hidesRows(text) ? rejectLine(strayQuote()) : take(text, [], strayQuote(text));
    } else if (error && (ended || rest.length > MAX_ROW_CHARACTERS)) {
      yield rejectLine(ended ? invalidInput('It has a quote that is never closed.', QUOTE_REMEDY) : rowTooLong());
    } else if (ended) return;
    else {
      const chunks = [rest];
      // Only a quote that is not doubled can close a field, so other pieces need not be parsed yet.
      for (let length = rest.length, waits = true; waits;) {
        const next = await pieces.next();
        if ((ended = next.done === true)) break;
        chunks.push(Buffer.from(next.value));
        length += chunks.at(-1)!.length;
        waits = !!error && length <= MAX_ROW_CHARACTERS && !next.value.replaceAll('""', '').includes('"');
      }
      rest = Buffer.concat(chunks);
    }
  }
}

/** Parses until the text ends, the parser fails, or `accepts` refuses a record. */
function parseSome(
  buffer: Buffer,
  options: Options,
  accepts: (cells: Cells, text: string) => boolean,
): { records: [Cells, string][]; error?: CsvError | 'hidden rows' } {
  const records: [Cells, string][] = [];
  const refusal = new Error();
  let parsed = 0;
  const take = (cells: string[], { bytes }: { bytes: number }): null => {
    const text = buffer.toString('utf8', parsed, (parsed = bytes));
    // An empty field is NULL unless it is quoted. Asking about quotes is slow, so few rows do.
    const exact = cells.includes('') && text.includes('""');
    const [values] = exact
      ? parse(text, { ...options, cast: (cell, { quoting }) => (quoting ? cell : cell || null) })
      : [cells.map((cell) => cell || null)];
    if (!accepts(values, text)) throw refusal;
    records.push([values, text]);
    return null;
  };
  try {
    parse(buffer, { ...options, on_record: take });
    return { records };
  } catch (error) {
    if (error !== refusal && !(error instanceof CsvError)) throw error;
    return { records, error: error instanceof CsvError ? error : 'hidden rows' };
  }
}

function parseLine(line: string, options: Options): Cells | undefined {
  return parseSome(Buffer.from(line), options, () => true).records[0]?.[0];
}

/** Where a row with a quote inside an unquoted field ends, had that quote been an ordinary character. */
function faultyRowEnd(buffer: Buffer, options: Options): number {
  let end = firstLineEnd(buffer);
  try {
    parse(buffer, { ...options, relax_quotes: true, to: 1, on_record: (cells, { bytes }) => ((end = bytes), cells) });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return end;
}

function firstLineEnd(buffer: Buffer): number {
  let at = 0;
  while (at < buffer.length && buffer[at] !== LINE_FEED && buffer[at] !== CARRIAGE_RETURN) at++;
  return at + (buffer[at] === CARRIAGE_RETURN && buffer[at + 1] === LINE_FEED ? 2 : 1);
}

function splitLines(text: string): string[] {
  return text.split(LINE_ENDS).filter((line) => line.trim());
}

function isBlank(cells: Cells, text: string): boolean {
  return !cells.some((cell) => cell?.trim()) && text.trim() !== '""';
}

/** A spreadsheet may add empty fields to every row. */
function withoutPadding(cells: Cells, width: number): Cells {
  return cells.length > width ? cells.slice(0, Math.max(width, cells.findLastIndex(Boolean) + 1)) : cells;
}

function wrongWidth(cells: Cells, width: number, text: string): QueryBasketError {
  return invalidInput(
    `It has ${count(cells.length, 'field')}, and the header has ${width}.${describeSpan(text)}`,
    'Put a field that holds the delimiter in double quotes, or give --delimiter.',
  );
}

function strayQuote(text = ''): QueryBasketError {
  return invalidInput(`It has a stray quote.${describeSpan(text)}`, QUOTE_REMEDY);
}

function describeSpan(text: string): string {
  const { length } = text.trimEnd().split(LINE_ENDS);
  return length > 1 ? ` Its quotes make it ${length} lines long.` : '';
}
