import type { Vector } from '../contracts/values.js';
import {
  BACKSLASH,
  CARRIAGE_RETURN,
  CLOSE_BRACKET,
  COMMA,
  LINE_FEED,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  asBuffer,
} from './ascii.js';
import { isPlainDecimal } from './number-text.js';
import type { Output } from './output.js';
import { MAX_PRINTED_BYTES, createPrinter } from './printers.js';
import { parseLayout } from './types.js';
import { isNullAt, viewValues } from './vector.js';

export type CellWriter = (row: number) => void;

const NULL = Buffer.from('null');
const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, byte) =>
  Buffer.from(JSON.stringify(String.fromCharCode(byte)).slice(1, -1)),
);

/** Writes each value as JSON on one line. What JSON has no form for, and an unrepresentable value, is a string. */
export function jsonWriter(vector: Vector, out: Output): CellWriter {
  const write = presentWriter(vector, out);
  const { validity, unrepresentable } = vector;
  if (!validity && !unrepresentable) return write;
  return (row) => {
    if (isNullAt(vector, row)) out.copy(NULL, 0, NULL.length);
    else if (unrepresentable?.has(row)) out.text(JSON.stringify(unrepresentable.get(row)));
    else write(row);
  };
}

/** Writes a fixed-width value's text form as it is. */
export function printedWriter(vector: Vector, out: Output): CellWriter {
  const print = createPrinter(vector);
  return (row) => {
    out.reserve(MAX_PRINTED_BYTES);
    out.at = print(row, out.view, out.at);
  };
}

export function base64Writer(vector: Vector, out: Output): CellWriter {
  const bytes = asBuffer(vector.values);
  const offsets = vector.offsets!;
  return (row) => out.text(bytes.toString('base64', offsets[row], offsets[row + 1]));
}

function presentWriter(vector: Vector, out: Output): CellWriter {
  const { kind } = parseLayout(vector.type);
  const { values } = vector;
  const offsets = vector.offsets!;
  switch (kind) {
    case 'text':
      return (row) => writeString(out, values, offsets[row]!, offsets[row + 1]!);
    case 'json':
      return (row) => writeOnOneLine(out, values, offsets[row]!, offsets[row + 1]!);
    case 'decimal':
      return (row) => {
        if (isPlainDecimal(values, offsets[row]!, offsets[row + 1]!))
          out.copy(values, offsets[row]!, offsets[row + 1]!);
        else writeString(out, values, offsets[row]!, offsets[row + 1]!);
      };
    case 'bytes':
      return inQuotes(base64Writer(vector, out), out);
    case 'list':
      return listWriter(offsets, jsonWriter(vector.child!, out), out);
    case 'float32':
    case 'float64': {
      const floats = kind === 'float32' ? viewValues(vector, Float32Array) : viewValues(vector, Float64Array);
      const bare = printedWriter(vector, out);
      const quoted = inQuotes(bare, out);
      return (row) => (Number.isFinite(floats[row]) ? bare(row) : quoted(row));
    }
    default: {
      const write = printedWriter(vector, out);
      return kind === 'date' || kind.startsWith('time') ? inQuotes(write, out) : write;
    }
  }
}

function inQuotes(write: CellWriter, out: Output): CellWriter {
  return (row) => {
    out.byte(QUOTE);
    write(row);
    out.byte(QUOTE);
  };
}

function listWriter(offsets: Int32Array, writeElement: CellWriter, out: Output): CellWriter {
  return (row) => {
    out.byte(OPEN_BRACKET);
    for (let element = offsets[row]!; element < offsets[row + 1]!; element++) {
      if (element > offsets[row]!) out.byte(COMMA);
      writeElement(element);
    }
    out.byte(CLOSE_BRACKET);
  };
}

function writeString(out: Output, source: Uint8Array, start: number, end: number): void {
  let bytes = out.reserve(end - start + 2);
  let { at } = out;
  bytes[at++] = QUOTE;
  for (let from = start; from < end; from++) {
    const byte = source[from]!;
    if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) bytes[at++] = byte;
    else {
      const escape = ESCAPES[byte]!;
      out.at = at;
      bytes = out.reserve(escape.length + end - from);
      for (let index = 0; index < escape.length; index++) bytes[at++] = escape[index]!;
    }
  }
  bytes[at++] = QUOTE;
  out.at = at;
}

/** JSON allows a raw line break only between tokens, where a space means the same. */
function writeOnOneLine(out: Output, source: Uint8Array, start: number, end: number): void {
  const bytes = out.reserve(end - start);
  let { at } = out;
  for (let from = start; from < end; from++) {
    const byte = source[from]!;
    bytes[at++] = byte === LINE_FEED || byte === CARRIAGE_RETURN ? SPACE : byte;
  }
  out.at = at;
}
