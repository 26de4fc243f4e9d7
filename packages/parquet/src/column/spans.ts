// BYTE_ARRAY, for text and bytes, and FIXED_LEN_BYTE_ARRAY, for decimals of more than 18 digits.
import { isUtf8 } from 'node:buffer';
import { QueryBasketError, spellEntry } from '@querybasket/core/sink-kit';
import { createScratch, viewBytes, type GrowingBytes } from './buffers.js';
import { SpanDictionary } from './dictionaries.js';
import type { Bounds, ValueEncoder } from './encoder.js';
import type { Present } from './levels.js';
import { SpanBounds } from './span-bounds.js';

/** Value `n` lies from `starts[n]` to `ends[n]`. They are in ascending order. */
export interface Spans {
  bytes: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
  count: number;
}

/** Up to this, a loop copies faster than making a view for `set`. */
const WORD_COPY_BYTES = 128;
const DECIMAL_BYTES = 16;

const offsetScratch = createScratch();
const decimalScratch = createScratch();

export class BytesEncoder implements ValueEncoder<Spans> {
  readonly dictionary = new SpanDictionary();
  private readonly bounds: SpanBounds;

  constructor(
    private readonly columnName: string,
    private readonly isText: boolean,
  ) {
    this.bounds = new SpanBounds(isText ? 'text' : 'bytes');
  }

  read({ vector, rows, count }: Present): Spans {
    const { values: bytes } = vector;
    const offsets = vector.offsets!;
    if (!rows) return { bytes, starts: offsets, ends: offsets.subarray(1), count };
    const starts = offsetScratch(count * 2);
    const ends = starts.subarray(count);
    for (let at = 0; at < count; at++) {
      starts[at] = offsets[rows[at]!]!;
      ends[at] = offsets[rows[at]! + 1]!;
    }
    return { bytes, starts, ends, count };
  }

  /** Each value follows its length. */
  writePlain(out: GrowingBytes, { bytes, starts, ends, count }: Spans): void {
    if (count === 0) return;
    // A copy by words may touch three bytes past its end, on either side.
    out.reserve(ends[count - 1]! - starts[0]! + count * 4 + 3);
    const lastEnd = bytes.length - 3;
    const source = viewBytes(bytes);
    const { view } = out;
    let to = out.length;
    for (let at = 0; at < count; at++) {
      const start = starts[at]!;
      const length = ends[at]! - start;
      view.setInt32(to, length, true);
      to += 4;
      if (length > WORD_COPY_BYTES || start + length > lastEnd)
        out.bytes.set(bytes.subarray(start, start + length), to);
      else
        for (let byte = 0; byte < length; byte += 4)
          view.setInt32(to + byte, source.getInt32(start + byte, true), true);
      to += length;
    }
    out.length = to;
  }

  observe(values: Spans): void {
    if (this.isText && !areUtf8(values)) {
      const fault = `Column ${JSON.stringify(this.columnName)} holds text that is not valid UTF-8, which Parquet cannot store.`;
      throw new QueryBasketError('OUTPUT_FAILED', fault, {
        remedy: `Read the column as bytes with ${spellEntry('types', this.columnName, "'bytes'")}.`,
      });
    }
    this.bounds.widen(values);
  }

  findBounds(): Bounds | undefined {
    return this.bounds.encode();
  }
}

/** Stores two's complement, high byte first, in `length` bytes. */
export class WideDecimalEncoder implements ValueEncoder<Spans> {
  readonly dictionary = new SpanDictionary();
  private readonly bounds = new SpanBounds('decimal');

  constructor(private readonly length: number) {}

  read({ vector: { values }, rows, count }: Present): Spans {
    const { length } = this;
    const source = viewBytes(values);
    const bytes = new Uint8Array(decimalScratch(Math.ceil((count * length) / 4)).buffer, 0, count * length);
    const target = viewBytes(bytes);
    const starts = offsetScratch(count + 1);
    starts[0] = 0;
    for (let at = 0; at < count; at++) {
      const from = (rows ? rows[at]! : at) * DECIMAL_BYTES;
      const end = (starts[at + 1] = (at + 1) * length);
      // The highest word may overlap the one below it.
      for (let byte = 0; byte < length - 4; byte += 4)
        target.setInt32(end - byte - 4, source.getInt32(from + byte, true));
      target.setInt32(end - length, source.getInt32(from + length - 4, true));
    }
    return { bytes, starts, ends: starts.subarray(1), count };
  }

  writePlain(out: GrowingBytes, { bytes, count }: Spans): void {
    out.append(bytes.subarray(0, count * this.length));
  }

  observe(values: Spans): void {
    this.bounds.widen(values);
  }

  findBounds(): Bounds | undefined {
    return this.bounds.encode();
  }
}

/** Checks neighbours together. Each is valid if their whole is, and none begins in the middle of a character. */
function areUtf8({ bytes, starts, ends, count }: Spans): boolean {
  for (let at = 0, first = 0; at < count; at++) {
    const end = ends[at]!;
    if (end > starts[at]! && (bytes[starts[at]!]! & 0xc0) === 0x80) return false;
    if (at + 1 < count && starts[at + 1] === end) continue;
    if (!isUtf8(bytes.subarray(starts[first], end))) return false;
    first = at + 1;
  }
  return true;
}
