// A Map would need a JavaScript value for each cell, so these are hash tables in typed arrays. Their look-ups are a
// quarter of the encoder's time on lineitem, and run in loops of their own that stop at a new value.
import { GrowingBytes, viewBytes } from './buffers.js';
import type { Dictionary } from './encoder.js';
import { enlarge, HashTable } from './hash-table.js';
import type { Numbers } from './numbers.js';
import type { Spans } from './spans.js';

const MOST_BYTES = 1024 * 1024;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** Compares bits, so 0 and -0 stay apart and each NaN keeps its payload. */
export class NumberDictionary implements Dictionary<Numbers> {
  size = 0;
  private readonly table = new HashTable();
  private seen = 0;
  /** The low and high word of each entry. */
  private words: Int32Array = new Int32Array(128);
  /** 1 where values have a high word, else 0. */
  private readonly wide: number;

  constructor(width: number) {
    this.wide = width - 1;
  }

  lookUp(values: Numbers, indexes: Uint16Array): boolean {
    const { words, stride, count } = values;
    const { table, wide, seen } = this;
    this.seen += count;
    for (let at = 0; (at = this.lookUpKnown(values, indexes, at)) < count;) {
      const low = words[at * stride]!;
      const high = wide ? words[at * stride + 1]! : 0;
      const entry = table.size;
      if (!table.add(hashWords(low, high), seen + at)) return false;
      if (entry * 2 === this.words.length) this.words = enlarge(this.words, entry * 8);
      this.words[entry * 2] = low;
      this.words[entry * 2 + 1] = high;
      indexes[at++] = entry;
    }
    this.size = table.size;
    return true;
  }

  entries(): Numbers {
    return { words: this.words, stride: 2, count: this.size };
  }

  private lookUpKnown({ words, stride, count }: Numbers, indexes: Uint16Array, at: number): number {
    const { slots, shift } = this.table;
    const { wide, words: known } = this;
    const mask = slots.length - 1;
    const highMask = wide ? -1 : 0;
    for (let from = at * stride; at < count; at++, from += stride) {
      const low = words[from]!;
      const high = words[from + wide]! & highMask;
      for (let slot = (hashWords(low, high) >> shift) & mask; ; slot = (slot + 1) & mask) {
        const entry = slots[slot]! - 1;
        if (entry < 0) return at;
        if (known[entry << 1] !== low || known[(entry << 1) | 1] !== high) continue;
        indexes[at] = entry;
        break;
      }
    }
    return at;
  }
}

export class SpanDictionary implements Dictionary<Spans> {
  size = 0;
  private readonly table = new HashTable();
  private seen = 0;
  private readonly content = new GrowingBytes();
  private offsets: Int32Array = new Int32Array(64);

  lookUp(values: Spans, indexes: Uint16Array): boolean {
    const { bytes, starts, ends, count } = values;
    const { table, content, seen } = this;
    const view = viewBytes(bytes);
    this.seen += count;
    for (let at = 0; (at = this.lookUpKnown(values, view, indexes, at)) < count;) {
      const start = starts[at]!;
      const end = ends[at]!;
      const entry = table.size;
      if (content.length + end - start > MOST_BYTES || !table.add(hashSpan(view, start, end), seen + at)) return false;
      if (entry + 1 === this.offsets.length) this.offsets = enlarge(this.offsets, entry * 4);
      content.append(bytes.subarray(start, end));
      this.offsets[entry + 1] = content.length;
      indexes[at++] = entry;
    }
    this.size = table.size;
    return true;
  }

  entries(): Spans {
    return { bytes: this.content.content(), starts: this.offsets, ends: this.offsets.subarray(1), count: this.size };
  }

  private lookUpKnown({ starts, ends, count }: Spans, view: DataView, indexes: Uint16Array, at: number): number {
    const { slots, shift, hashes } = this.table;
    const { offsets } = this;
    const known = this.content.view;
    const mask = slots.length - 1;
    for (; at < count; at++) {
      const start = starts[at]!;
      const length = ends[at]! - start;
      const hash = hashSpan(view, start, start + length);
      for (let slot = (hash >> shift) & mask; ; slot = (slot + 1) & mask) {
        const entry = slots[slot]! - 1;
        if (entry < 0) return at;
        const from = offsets[entry]!;
        if (hashes[entry] !== hash || offsets[entry + 1]! - from !== length) continue;
        // Up to four bytes, the length and the hash tell the value.
        if (length > 4 && !areEqual(view, start, known, from, length)) continue;
        indexes[at] = entry;
        break;
      }
    }
    return at;
  }
}

/** The golden ratio spreads neighbours, such as dates, evenly, so that most look-ups take one probe. */
function hashWords(low: number, high: number): number {
  return Math.imul(low + Math.imul(high, 0x85ebca6b | 0), GOLDEN_RATIO);
}

/** Values of one length of up to four bytes never share a hash, as each step can be undone. */
function hashSpan(view: DataView, start: number, end: number): number {
  let hash = end - start;
  if (hash < 4) {
    for (let at = start; at < end; at++) hash = (hash << 8) | view.getUint8(at);
    return Math.imul(hash, GOLDEN_RATIO);
  }
  for (let at = start; at < end - 4; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), GOLDEN_RATIO);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash ^ view.getInt32(end - 4, true), GOLDEN_RATIO);
}

/** For four bytes or more. */
function areEqual(left: DataView, leftStart: number, right: DataView, rightStart: number, length: number): boolean {
  const last = length - 4;
  for (let at = 0; at < last; at += 4)
    if (left.getInt32(leftStart + at, true) !== right.getInt32(rightStart + at, true)) return false;
  return left.getInt32(leftStart + last, true) === right.getInt32(rightStart + last, true);
}
