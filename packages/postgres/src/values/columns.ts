import {
  textSetter,
  type ColumnDecoder,
  type ColumnType,
  type RowGroup,
  type VectorBuilder,
} from '@querybasket/core/dialect-kit';
import { binaryArrayDecoder, textArrayDecoder } from './arrays.js';
import { DECODERS, setDate, type CellDecoder } from './cells.js';
import { setDecimal } from './numeric.js';
import type { PgType } from './types.js';

/** The commonest types have loops of their own, because V8 does not inline a decoder that varies. */
const OWN_LOOPS: Record<string, ColumnDecoder> = {
  text: decodeBytes,
  bytes: decodeBytes,
  int32: decodeWord,
  float32: decodeWord,
  int64: decodeWords,
  float64: decodeWords,
  date: decodeDate,
};

export function columnDecoder(type: ColumnType, { encoding, delimiter }: PgType): ColumnDecoder {
  if (delimiter) return cellByCell(encoding ? binaryArrayDecoder(encoding) : textArrayDecoder(delimiter));
  if (!encoding && !/^(text|json|decimal)$/.test(type)) return parseText;
  if (type.startsWith('decimal(')) return decodeDecimal;
  return OWN_LOOPS[encoding ?? 'text'] ?? cellByCell(DECODERS[encoding ?? 'text']);
}

function cellByCell(decode: CellDecoder): ColumnDecoder {
  return (builder, { bytes, view, cursors, count, first }) => {
    for (let row = 0; row < count; row++) {
      const at = nextValue(builder, view, cursors, row, first);
      if (at > 0) decode(builder, first + row, bytes, view, at, cursors[row]!);
    }
  };
}

/** For Redshift, whose decimals, dates and bytes (in hex) travel as text. */
function parseText(builder: VectorBuilder, group: RowGroup): void {
  const set = textSetter(builder);
  cellByCell((_builder, row, bytes, _view, at, end) => set(row, bytes, at, end))(builder, group);
}

/** Steps over a cell (a 32-bit length, then its bytes) and gives where they start. A NULL is set here, and gives 0. */
function nextValue(builder: VectorBuilder, view: DataView, cursors: Int32Array, row: number, first: number): number {
  const at = cursors[row]! + 4;
  const length = view.getInt32(at - 4);
  if (length >= 0) {
    cursors[row] = at + length;
    return at;
  }
  cursors[row] = at;
  builder.setNull(first + row);
  return 0;
}

function decodeWord(builder: VectorBuilder, { view, cursors, count, first }: RowGroup): void {
  const { int32 } = builder;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, view, cursors, row, first);
    if (at > 0) int32[first + row] = view.getInt32(at);
  }
}

function decodeWords(builder: VectorBuilder, { view, cursors, count, first }: RowGroup): void {
  const { int32 } = builder;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, view, cursors, row, first);
    if (at === 0) continue;
    int32[2 * (first + row)] = view.getInt32(at + 4);
    int32[2 * (first + row) + 1] = view.getInt32(at);
  }
}

function decodeDate(builder: VectorBuilder, { bytes, view, cursors, count, first }: RowGroup): void {
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, view, cursors, row, first);
    if (at > 0) setDate(builder, first + row, bytes, view, at);
  }
}

function decodeDecimal(builder: VectorBuilder, { view, cursors, count, first }: RowGroup): void {
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, view, cursors, row, first);
    if (at > 0) setDecimal(builder, first + row, view, at);
  }
}

function decodeBytes(builder: VectorBuilder, { bytes, view, cursors, marks, count, first }: RowGroup): void {
  for (let row = 0; row < count; row++) marks[row] = nextValue(builder, view, cursors, row, first) || cursors[row]!;
  builder.setSpans(first, count, bytes, marks, cursors);
}
