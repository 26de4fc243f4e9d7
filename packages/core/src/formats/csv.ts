import type { Format } from '../contracts/files.js';
import type { Column, Vector } from '../contracts/values.js';
import { APOSTROPHE, COMMA, QUOTE, SPACE } from '../values/ascii.js';
import { base64Writer, jsonWriter, printedWriter, type CellWriter } from '../values/json.js';
import { isPlainDecimal } from '../values/number-text.js';
import { Output } from '../values/output.js';
import { parseLayout } from '../values/types.js';
import { isNullAt } from '../values/vector.js';
import { encodeLines, misreadWhenBare } from './lines.js';

export interface CsvOptions {
  /** Puts `'` before text that a spreadsheet would run as a formula. That changes the value, so it is off by default. */
  spreadsheetSafe?: boolean;
}

type FieldWriter = (source: Uint8Array, start: number, end: number) => void;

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
    copiesBatches: true,
    releasesChunks: true,
    recipe: { module: import.meta.url, options: { spreadsheetSafe } },
    async *encode(columns, batches) {
      yield encodeHeader(columns, spreadsheetSafe);
      yield* encodeLines(batches, {
        syntax: spreadsheetSafe ? undefined : 'csv',
        before: columns.map((_, column) => (column > 0 ? ',' : '')),
        ending: '\r\n',
        createWriter: (vector, out) => cellWriter(vector, out, spreadsheetSafe),
      });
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
    if (start === end || misreadWhenBare((source[start]! << 8) | source[start + 1]!))
      return writeQuoted(out, source, start, end, false);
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
