import { BatchBuilder, type Batch, type DescribedColumn } from '@querybasket/core/dialect-kit';
import { cellSetter, type CellSetter } from './cells.js';
import type { WireColumn } from '../protocol/driver.js';
import { UNBOUNDED } from './types.js';

// How a cell's length is given (MS-TDS 2.2.5.2). A framing of 0 or more is a fixed length.
const BYTE_LENGTH = -1;
const SHORT_LENGTH = -2;
const LONG_LENGTH = -3;
const TEXT_POINTER = -4;
const CHUNKS = -5;

const NULL = -1;
const TIMESTAMP_BYTES = 8;

const FRAMINGS: Readonly<Record<string, number>> = {
  Null: 0,
  Bit: 1,
  TinyInt: 1,
  SmallInt: 2,
  Int: 4,
  Real: 4,
  SmallMoney: 4,
  SmallDateTime: 4,
  BigInt: 8,
  Float: 8,
  Money: 8,
  DateTime: 8,
  Variant: LONG_LENGTH,
  Text: TEXT_POINTER,
  NText: TEXT_POINTER,
  Image: TEXT_POINTER,
  Xml: CHUNKS,
  UDT: CHUNKS,
};

function chooseFraming({ type: { name }, dataLength }: WireColumn): number {
  if (!/(Char|Binary)$/.test(name)) return FRAMINGS[name] ?? BYTE_LENGTH;
  return dataLength === UNBOUNDED ? CHUNKS : SHORT_LENGTH;
}

/** Finds the cells of one result set's rows. A row is measured whole before any of it is decoded. */
export class RowScanner {
  readonly framings: Int32Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;

  constructor(columns: readonly WireColumn[]) {
    this.framings = Int32Array.from(columns, chooseFraming);
    this.starts = new Int32Array(columns.length);
    this.ends = new Int32Array(columns.length);
  }

  /** Gives the row's end, or -1 where `bytes` end first. */
  scan(bytes: Buffer, start: number, hasNullMap: boolean): number {
    const { framings, starts, ends } = this;
    const { length } = bytes;
    let at = hasNullMap ? start + ((framings.length + 7) >> 3) : start;
    for (let column = 0; column < framings.length && at <= length; column++) {
      starts[column] = NULL;
      if (hasNullMap && bytes[start + (column >> 3)]! & (1 << (column & 7))) continue;
      let size = framings[column]!;
      if (size === BYTE_LENGTH) {
        if (at === length) return -1;
        size = bytes[at++]!;
        if (size === 0) continue;
      } else if (size === SHORT_LENGTH) {
        if (at + 2 > length) return -1;
        size = bytes[at++]! | (bytes[at++]! << 8);
        if (size === UNBOUNDED) continue;
      } else if (size === CHUNKS) {
        if (at + 8 > length) return -1;
        at += 8;
        if (bytes.readBigInt64LE(at - 8) === -1n) continue;
        size = chunksEnd(bytes, at) - at;
      } else if (size < 0) {
        const pointed = size === TEXT_POINTER;
        if (pointed) {
          if (at === length) return -1;
          const pointer = bytes[at++]!;
          if (pointer === 0) continue;
          at += pointer + TIMESTAMP_BYTES;
        }
        if (at + 4 > length) return -1;
        size = bytes.readUInt32LE(at);
        at += 4;
        if (size === 0 && !pointed) continue;
      } else if (size === 0) continue;
      starts[column] = at;
      ends[column] = at += size;
    }
    return at <= length ? at : -1;
  }
}

/** Past the end of `bytes` where the last chunk has yet to come. */
function chunksEnd(bytes: Buffer, start: number): number {
  for (let at = start; at + 4 <= bytes.length;) {
    const size = bytes.readUInt32LE(at);
    at += 4 + size;
    if (size === 0) return at;
  }
  return bytes.length + 1;
}

function joinChunks(bytes: Buffer, start: number): Buffer {
  const chunks: Buffer[] = [];
  for (let at = start, size; (size = bytes.readUInt32LE(at)) > 0; at += 4 + size) {
    chunks.push(bytes.subarray(at + 4, at + 4 + size));
  }
  return chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
}

/** Decodes scanned rows straight into batches. */
export class RowDecoder {
  private readonly builder: BatchBuilder;
  private readonly setters: CellSetter[];

  constructor(wire: readonly WireColumn[], columns: readonly DescribedColumn[], batchRows: number) {
    this.builder = new BatchBuilder(columns, batchRows);
    this.setters = columns.map((column, at) =>
      cellSetter(this.builder.vectors[at]!, column, wire[at]!.collation?.codepage),
    );
  }

  /** Gives the batch that this row fills, if it does. */
  add(bytes: Buffer, { framings, starts, ends }: RowScanner): Batch | undefined {
    const { builder, setters } = this;
    const row = builder.addRow();
    for (let column = 0; column < setters.length; column++) {
      const start = starts[column]!;
      if (start === NULL) builder.vectors[column]!.setNull(row);
      else if (framings[column] !== CHUNKS) setters[column]!(row, bytes, start, ends[column]!);
      else {
        const whole = joinChunks(bytes, start);
        setters[column]!(row, whole, 0, whole.length);
      }
    }
    return builder.isFull() ? builder.finish() : undefined;
  }

  rest(): Batch | undefined {
    return this.builder.rowCount > 0 ? this.builder.finish() : undefined;
  }
}
