import type { Format } from '../contracts/files.js';
import type { Batch, Column, Vector } from '../contracts/values.js';
import { APOSTROPHE, BACKSLASH, CARRIAGE_RETURN, COMMA, LINE_FEED, POINT, QUOTE, SPACE } from '../values/ascii.js';
import { base64Writer, jsonWriter, printedWriter, type CellWriter } from '../values/json.js';
import { isPlainDecimal } from '../values/number-text.js';
import { Output } from '../values/output.js';
import { MAX_PRINTED_BYTES, createPrinter, type Printer } from '../values/printers.js';
import { parseLayout } from '../values/types.js';
import { hasBit, isNullAt } from '../values/vector.js';
import { encodeLines } from './lines.js';

export interface CsvOptions {
  /** Puts `'` before text that a spreadsheet would run as a formula. That changes the value, so it is off by default. */
  spreadsheetSafe?: boolean;
}

type FieldWriter = (source: Uint8Array, start: number, end: number) => void;

const NOT_BARE = -1;
const BARE_TEXT_BYTES = 2 * MAX_PRINTED_BYTES;
const NEEDS_QUOTES = byteSet('",\r\n');
/** In some locales a spreadsheet divides cells at these too. */
const NEEDS_QUOTES_IN_SPREADSHEET = byteSet('",\r\n;\t');
const STARTS_FORMULA = byteSet('=+-@\t\r\n');
const WIDE_FORMULA_STARTS = ['＝', '＋', '－', '＠'].map((character) => Buffer.from(character));

/** RFC 4180 with a header. NULL is an empty field, and the empty string is `""`. */
export function csv({ spreadsheetSafe = false }: CsvOptions = {}): Format {
  return {
    name: 'csv',
    extension: '.csv',
    recipe: { module: import.meta.url, options: { spreadsheetSafe } },
    async *encode(columns, batches) {
      yield encodeHeader(columns, spreadsheetSafe);
      yield* encodeLines(batches, (batch, out) => lineWriter(batch, out, spreadsheetSafe));
    },
    async *join(columns, parts) {
      const header = encodeHeader(columns, spreadsheetSafe);
      yield header;
      for await (const part of parts) yield part.subarray(header.length);
    },
  };
}

export default csv;

function encodeHeader(columns: readonly Column[], safe: boolean): Uint8Array {
  const out = new Output();
  const writeField = fieldWriter(out, safe);
  columns.forEach(({ name }, column) => {
    if (column > 0) out.byte(COMMA);
    writeField(Buffer.from(name), 0, Buffer.byteLength(name));
  });
  out.text('\r\n');
  return out.take();
}

/**
 * Most cells go straight to a printer: passing each through its writer took twice as long. Scanning a whole column for
 * quotes first gained nothing.
 */
function lineWriter({ vectors }: Batch, out: Output, safe: boolean): CellWriter {
  const printers = vectors.map((vector) => (safe ? undefined : barePrinter(vector)));
  const writers = vectors.map((vector) => cellWriter(vector, out, safe));
  const room = vectors.length * (BARE_TEXT_BYTES + 1) + 2;
  return (row) => {
    let bytes = out.reserve(room);
    let { at } = out;
    for (let column = 0; column < printers.length; column++) {
      if (column > 0) bytes[at++] = COMMA;
      const print = printers[column];
      const end = print ? print(row, bytes, at) : NOT_BARE;
      if (end === NOT_BARE) {
        out.at = at;
        writers[column]!(row);
        bytes = out.reserve(room);
        at = out.at;
      } else at = end;
    }
    bytes[at] = CARRIAGE_RETURN;
    bytes[at + 1] = LINE_FEED;
    out.at = at + 2;
  };
}

/** Prints a short cell that needs no quotes, and gives NOT_BARE for any other. */
function barePrinter(vector: Vector): Printer | undefined {
  const { kind, width } = parseLayout(vector.type);
  const { values, offsets, validity, unrepresentable } = vector;
  if (unrepresentable || (width === 0 && kind !== 'text')) return undefined;
  const print = offsets ? bareTextPrinter(values, offsets) : createPrinter(vector);
  return validity ? (row, bytes, at) => (hasBit(validity, row) ? print(row, bytes, at) : at) : print;
}

function bareTextPrinter(values: Uint8Array, offsets: Int32Array): Printer {
  return (row, bytes, at) => {
    const start = offsets[row]!;
    const end = offsets[row + 1]!;
    if (start === end || end - start > BARE_TEXT_BYTES || misreadWhenBare(values, start)) return NOT_BARE;
    const needsQuotes = NEEDS_QUOTES;
    let quoted = 0;
    for (let from = start; from < end; from++) quoted |= needsQuotes[(bytes[at++] = values[from]!)]!;
    return quoted === 0 ? at : NOT_BARE;
  };
}

function cellWriter(vector: Vector, out: Output, safe: boolean): CellWriter {
  const write = presentWriter(vector, out, safe);
  const { validity, unrepresentable } = vector;
  if (!validity && !unrepresentable) return write;
  const writeUnrepresentable = numeralWriter(out, safe);
  return (row) => {
    if (unrepresentable?.has(row)) {
      const text = Buffer.from(unrepresentable.get(row)!);
      writeUnrepresentable(text, 0, text.length);
    } else if (!isNullAt(vector, row)) write(row);
  };
}

function presentWriter(vector: Vector, out: Output, safe: boolean): CellWriter {
  const { kind } = parseLayout(vector.type);
  const { values, offsets } = vector;
  if (kind === 'list') return asField(jsonWriter, vector, fieldWriter(out, safe));
  if (kind === 'bytes') return asField(base64Writer, vector, fieldWriter(out, safe));
  if (offsets) {
    const write = kind === 'text' ? fieldWriter(out, safe) : numeralWriter(out, safe);
    return (row) => write(values, offsets[row]!, offsets[row + 1]!);
  }
  // A spreadsheet would take a date with a signed year for a subtraction.
  if (safe && (kind === 'date' || kind.startsWith('timestamp'))) {
    return asField(printedWriter, vector, fieldWriter(out, safe));
  }
  return printedWriter(vector, out);
}

function asField(writerOf: typeof jsonWriter, vector: Vector, writeField: FieldWriter): CellWriter {
  const cell = new Output();
  const write = writerOf(vector, cell);
  return (row) => {
    cell.at = 0;
    write(row);
    writeField(cell.bytes, 0, cell.at);
  };
}

/** For text that is often a number, which needs no guard. */
function numeralWriter(out: Output, safe: boolean): FieldWriter {
  const writeField = fieldWriter(out, safe);
  return (source, start, end) =>
    isPlainDecimal(source, start, end) ? out.copy(source, start, end) : writeField(source, start, end);
}

function fieldWriter(out: Output, safe: boolean): FieldWriter {
  const needsQuotes = safe ? NEEDS_QUOTES_IN_SPREADSHEET : NEEDS_QUOTES;
  return (source, start, end) => {
    if (safe && startsFormula(source, start, end)) return writeQuoted(out, source, start, end, true);
    if (start === end || misreadWhenBare(source, start)) return writeQuoted(out, source, start, end, false);
    const bytes = out.reserve(end - start);
    let { at } = out;
    for (let from = start; from < end; from++) {
      const byte = source[from]!;
      if (needsQuotes[byte] === 1) return writeQuoted(out, source, start, end, false);
      bytes[at++] = byte;
    }
    out.at = at;
  };
}

/** Some bulk loaders stop at a line of `\.`, and many readers drop a byte order mark. */
function misreadWhenBare(source: Uint8Array, start: number): boolean {
  const first = source[start];
  return (first === BACKSLASH && source[start + 1] === POINT) || (first === 0xef && source[start + 1] === 0xbb);
}

function writeQuoted(out: Output, source: Uint8Array, start: number, end: number, guarded: boolean): void {
  const bytes = out.reserve((end - start) * 2 + 3);
  let { at } = out;
  bytes[at++] = QUOTE;
  if (guarded) bytes[at++] = APOSTROPHE;
  for (let from = start; from < end; from++) {
    const byte = source[from]!;
    if (byte === QUOTE) bytes[at++] = QUOTE;
    bytes[at++] = byte;
  }
  bytes[at++] = QUOTE;
  out.at = at;
}

function startsFormula(source: Uint8Array, start: number, end: number): boolean {
  while (start < end && source[start] === SPACE) start++;
  if (start === end) return false;
  if (source[start]! < 0x80) return STARTS_FORMULA[source[start]!] === 1;
  return WIDE_FORMULA_STARTS.some((wide) => wide.equals(source.subarray(start, start + wide.length)));
}

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(characters)) set[byte] = 1;
  return set;
}
