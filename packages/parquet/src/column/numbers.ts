// INT32, INT64, FLOAT and DOUBLE. Values are handled as 32-bit words, as a bigint for each would be slow.
import { parseLayout, type ScalarType } from '@querybasket/core/sink-kit';
import { PHYSICAL } from '../schema.js';
import { createScratch, type GrowingBytes } from './buffers.js';
import { NumberDictionary } from './dictionaries.js';
import type { Bounds, ValueEncoder } from './encoder.js';
import type { Present } from './levels.js';
import { FloatBounds, IntegerBounds } from './number-bounds.js';

/** Value `n` begins at word `n * stride`, low word first. So the low words of a decimal are read where they lie. */
export interface Numbers {
  words: Int32Array;
  stride: number;
  count: number;
}

const scratch = createScratch();

export class NumberEncoder implements ValueEncoder<Numbers> {
  readonly dictionary: NumberDictionary;
  /** Words in a stored value. */
  private readonly width: number;
  /** Bytes in a vector's value. */
  private readonly sourceBytes: number;
  private readonly bounds: IntegerBounds | FloatBounds;

  constructor(type: ScalarType, physical: number) {
    this.width = physical === PHYSICAL.int32 || physical === PHYSICAL.float ? 1 : 2;
    this.sourceBytes = parseLayout(type).width;
    this.dictionary = new NumberDictionary(this.width);
    const isFloat = physical === PHYSICAL.float || physical === PHYSICAL.double;
    this.bounds = isFloat ? new FloatBounds(this.width) : new IntegerBounds(this.width, type !== 'uint64');
  }

  read({ vector: { values, length }, rows, count }: Present): Numbers {
    const { width, sourceBytes } = this;
    if (sourceBytes === 2) {
      const shorts = new Int16Array(values.buffer, values.byteOffset, length);
      const words = scratch(count);
      if (rows) for (let at = 0; at < count; at++) words[at] = shorts[rows[at]!]!;
      else words.set(shorts);
      return { words, stride: 1, count };
    }
    const stride = sourceBytes / 4;
    const source = new Int32Array(values.buffer, values.byteOffset, length * stride);
    if (!rows) return { words: source, stride, count };
    const words = scratch(count * width);
    for (let at = 0, last = width - 1; at < count; at++) {
      words[at * width] = source[rows[at]! * stride]!;
      words[at * width + last] = source[rows[at]! * stride + last]!;
    }
    return { words, stride: width, count };
  }

  writePlain(out: GrowingBytes, { words, stride, count }: Numbers): void {
    const { width } = this;
    if (stride === width) return out.append(new Uint8Array(words.buffer, words.byteOffset, count * width * 4));
    out.reserve(count * width * 4);
    const target = new Int32Array(out.bytes.buffer, out.length, count * width);
    for (let at = 0, last = width - 1; at < count; at++) {
      target[at * width] = words[at * stride]!;
      target[at * width + last] = words[at * stride + last]!;
    }
    out.length += target.byteLength;
  }

  observe(values: Numbers): void {
    this.bounds.widen(values);
  }

  findBounds(): Bounds | undefined {
    const both = this.bounds.encode();
    if (!both) return undefined;
    const bytes = new Uint8Array(both.buffer);
    const half = bytes.length / 2;
    const nanCount = this.bounds instanceof FloatBounds ? 0n : undefined;
    return { min: bytes.subarray(0, half), max: bytes.subarray(half), minIsExact: true, maxIsExact: true, nanCount };
  }
}
