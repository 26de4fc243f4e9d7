import type { Batch, ColumnType, Vector } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { borrowCopy } from './spare-buffers.js';
import { parseLayout, type Layout } from './types.js';

const FIRST_CAPACITY = 64;
/** Below this, a loop copies bytes faster than making a view for `set`. */
const SHORT_COPY_BYTES = 64;
/** The same for a loop that copies four bytes at a time. */
const WORD_COPY_BYTES = 128;

/**
 * Fills one column, row by row in ascending order. Decoders write fixed-width values straight into the view that
 * suits the type; views are replaced when the builder grows, so read them again after `reserveRows`.
 */
export class VectorBuilder {
  readonly type: ColumnType;
  readonly layout: Layout;
  /** A list's elements. Add them at `child.claimRow()`, then call `endList`. */
  readonly child: VectorBuilder | undefined;
  /** A byte a row for bool; the content for variable-width types. */
  bytes!: Buffer;
  int16!: Int16Array;
  /** Also the little-endian words of wider values: 2 a row for 64 bits, 4 for decimals. */
  int32!: Int32Array;
  int64!: BigInt64Array;
  float32!: Float32Array;
  float64!: Float64Array;
  /** Variable-width bytes, or list elements, written so far. */
  used = 0;
  private view!: DataView;
  private offsets = new Int32Array(1);
  private nulls = new Uint8Array(0);
  private nullCount = 0;
  private unrepresentable: Map<number, string> | undefined;
  private unrepresentableBytes = 0;
  private claimed = 0;

  constructor(type: ColumnType) {
    this.type = type;
    this.layout = parseLayout(type);
    this.child = this.layout.element && new VectorBuilder(this.layout.element);
    this.resize(0);
  }

  reserveRows(rows: number): void {
    if (rows <= this.nulls.length) return;
    const nulls = new Uint8Array(rows);
    nulls.set(this.nulls);
    this.nulls = nulls;
    if (this.layout.width > 0) return this.resize(rows * this.layout.width);
    const offsets = new Int32Array(rows + 1);
    offsets.set(this.offsets);
    this.offsets = offsets;
  }

  /** The next row of a builder that no BatchBuilder counts for. */
  claimRow(): number {
    if (this.claimed === this.nulls.length) this.reserveRows(Math.max(FIRST_CAPACITY, this.claimed * 2));
    return this.claimed++;
  }

  setNull(row: number): void {
    this.nulls[row] = 1;
    this.nullCount++;
    this.blank(row);
  }

  /** Keeps the server's text of a value that the type cannot hold. */
  setUnrepresentable(row: number, text: string): void {
    (this.unrepresentable ??= new Map()).set(row, text);
    this.unrepresentableBytes += text.length;
    this.blank(row);
  }

  setBytes(row: number, source: Uint8Array, start: number, end: number): void {
    const length = end - start;
    this.reserveBytes(length);
    const bytes = this.bytes;
    let at = this.used;
    if (length < SHORT_COPY_BYTES) for (let from = start; from < end; from++) bytes[at++] = source[from]!;
    else bytes.set(source.subarray(start, end), at);
    this.offsets[row + 1] = this.used += length;
  }

  /** Sets rows from `first` to the `count` spans of `source`. Short ones are copied four bytes at a time. */
  setSpans(first: number, count: number, source: Buffer, starts: Int32Array, ends: Int32Array): void {
    const words = new DataView(source.buffer, source.byteOffset, source.length);
    // A copy may touch three bytes past its end, on either side.
    const lastEnd = source.length - 4;
    const { offsets } = this;
    let { view, used } = this;
    let lastStart = view.byteLength - WORD_COPY_BYTES - 4;
    for (let row = 0; row < count; row++) {
      const start = starts[row]!;
      const end = ends[row]!;
      if (end - start <= WORD_COPY_BYTES && end <= lastEnd && used <= lastStart) {
        for (let from = start, to = used; from < end; from += 4, to += 4)
          view.setInt32(to, words.getInt32(from, true), true);
        offsets[first + row + 1] = used += end - start;
        continue;
      }
      this.used = used;
      this.setBytes(first + row, source, start, end);
      this.reserveBytes(WORD_COPY_BYTES + 4);
      ({ view, used } = this);
      lastStart = view.byteLength - WORD_COPY_BYTES - 4;
    }
    this.used = used;
  }

  reserveBytes(more: number): void {
    if (this.used + more > this.bytes.length) this.growBytes(more);
  }

  setString(row: number, text: string): void {
    const { length } = text;
    const short = length < SHORT_COPY_BYTES;
    this.reserveBytes(short ? length * 3 : Buffer.byteLength(text));
    const { bytes, used } = this;
    // Copying short ASCII in a loop is faster than a call to the encoder.
    let bits = 0;
    if (short) for (let at = 0; at < length; at++) bits |= bytes[used + at] = text.charCodeAt(at);
    this.offsets[row + 1] = this.used += short && bits < 0x80 ? length : bytes.write(text, used);
  }

  endList(row: number): void {
    this.offsets[row + 1] = this.used = this.child!.claimed;
  }

  /** What it holds beyond a fixed width for each row. */
  variableBytes(): number {
    const { child } = this;
    return (
      this.unrepresentableBytes +
      (child ? child.variableBytes() + child.claimed * (child.layout.width || 4) : this.used)
    );
  }

  /** Copies the rows out and starts again, keeping its buffers. */
  finish(length: number = this.claimed): Vector {
    const { width } = this.layout;
    const vector: Vector = { type: this.type, length, nullCount: this.nullCount, values: this.copyValues(length) };
    if (width === 0) vector.offsets = this.copyOffsets(length + 1);
    if (this.child) vector.child = this.child.finish();
    if (this.unrepresentable) vector.unrepresentable = this.unrepresentable;
    if (this.nullCount > 0) {
      vector.validity = packBits(this.nulls, length, 0);
      this.nulls.fill(0, 0, length);
    }
    this.used = this.claimed = this.nullCount = this.unrepresentableBytes = 0;
    this.unrepresentable = undefined;
    return vector;
  }

  private copyValues(length: number): Uint8Array {
    if (this.type === 'bool') return packBits(this.bytes, length, 1);
    const size = this.child ? 0 : this.layout.width * length || this.used;
    return borrowCopy(this.bytes, size);
  }

  private copyOffsets(count: number): Int32Array {
    return new Int32Array(borrowCopy(new Uint8Array(this.offsets.buffer), count * 4).buffer, 0, count);
  }

  /** Buffers are reused, and an earlier batch's value must not show through in the output's bytes. */
  private blank(row: number): void {
    const { width } = this.layout;
    if (this.child) this.endList(row);
    else if (width === 0) this.offsets[row + 1] = this.used;
    else for (let at = row * width, end = at + width; at < end; at++) this.bytes[at] = 0;
  }

  private growBytes(more: number): void {
    if (more > LIMITS.cellBytes) {
      throw new QueryBasketError(
        'LIMIT_EXCEEDED',
        `A value of ${more} bytes is over the limit of ${LIMITS.cellBytes}.`,
        {
          remedy: 'Leave that column out, or select it in pieces.',
        },
      );
    }
    this.resize(Math.max(this.used + more, this.bytes.length * 2, 1024));
  }

  private resize(size: number): void {
    const buffer = new ArrayBuffer(Math.ceil(size / 8) * 8);
    const bytes = Buffer.from(buffer);
    if (size > 0) bytes.set(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(buffer);
    this.int16 = new Int16Array(buffer);
    this.int32 = new Int32Array(buffer);
    this.int64 = new BigInt64Array(buffer);
    this.float32 = new Float32Array(buffer);
    this.float64 = new Float64Array(buffer);
  }
}

/** Gathers rows into batches that are bounded in rows and in bytes. */
export class BatchBuilder {
  readonly vectors: readonly VectorBuilder[];
  rowCount = 0;
  private capacity = 0;
  private readonly maxRows: number;
  private readonly fixedRowBytes: number;
  private readonly variable: readonly VectorBuilder[];

  constructor(columns: readonly { type: ColumnType }[], maxRows: number = LIMITS.batchRows) {
    this.vectors = columns.map(({ type }) => new VectorBuilder(type));
    this.maxRows = maxRows;
    this.fixedRowBytes = this.vectors.reduce((sum, { layout }) => sum + (layout.width || 4), 0);
    this.variable = this.vectors.filter(({ layout }) => layout.width === 0);
  }

  /** Makes room for a row and gives its number. Every vector must then be set at it. */
  addRow(): number {
    if (this.rowCount === this.capacity) {
      this.capacity = Math.max(FIRST_CAPACITY, this.capacity * 2);
      for (const vector of this.vectors) vector.reserveRows(this.capacity);
    }
    return this.rowCount++;
  }

  isFull(): boolean {
    if (this.rowCount >= this.maxRows) return true;
    // Unrepresentable values are rare in fixed-width columns, so those are not asked for every row.
    const asked = this.rowCount % 16 === 1 ? this.vectors : this.variable;
    let bytes = this.rowCount * this.fixedRowBytes;
    for (const vector of asked) bytes += vector.variableBytes();
    return bytes >= LIMITS.batchBytes;
  }

  finish(): Batch {
    const { rowCount } = this;
    this.rowCount = 0;
    return { rowCount, vectors: this.vectors.map((vector) => vector.finish(rowCount)) };
  }
}

export function batchBytes({ vectors }: Batch): number {
  return vectors.reduce((sum, vector) => sum + vectorBytes(vector), 0);
}

function vectorBytes({ values, offsets, child, unrepresentable }: Vector): number {
  let bytes = values.byteLength + (offsets?.byteLength ?? 0) + (child ? vectorBytes(child) : 0);
  for (const text of unrepresentable?.values() ?? []) bytes += text.length;
  return bytes;
}

function packBits(flags: Uint8Array, length: number, set: number): Uint8Array {
  const bits = new Uint8Array(Math.ceil(length / 8));
  for (let row = 0; row < length; row++) if (flags[row] === set) bits[row >> 3]! |= 1 << (row & 7);
  return bits;
}
