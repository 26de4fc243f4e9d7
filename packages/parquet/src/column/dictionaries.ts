// Hash tables with open addressing, in typed arrays: a Map would need a JavaScript value for each cell.
import { GrowingBytes, viewBytes } from './buffers.js';
import type { Dictionary } from './encoder.js';
import type { Numbers } from './numbers.js';
import type { Spans } from './spans.js';

const MOST_ENTRIES = 16_384;
const MOST_BYTES = 1024 * 1024;
/** A column with this many distinct values, hardly any of which came twice, will not fit. */
const TRIAL_ENTRIES = 4096;
const FIRST_ENTRIES = 64;
const SLOTS_AN_ENTRY = 4;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

class HashTable {
  size = 0;
  /** An entry's index plus one, or 0. */
  protected slots = new Uint16Array(FIRST_ENTRIES * SLOTS_AN_ENTRY);
  /** A hash's high bits choose its slot. */
  protected shift = Math.clz32(this.slots.length) + 1;
  /** Values looked up by earlier calls. */
  protected seen = 0;
  protected hashes: Int32Array = new Int32Array(FIRST_ENTRIES);

  /** Adds an entry for the value at `position` of this call, unless the dictionary should end. May replace `slots`. */
  protected claim(hash: number, position: number): boolean {
    const { size } = this;
    if (size === MOST_ENTRIES || (size === TRIAL_ENTRIES && this.seen + position < size * 1.05)) return false;
    if (size === this.hashes.length) {
      this.hashes = enlarge(this.hashes, size * 4);
      this.slots = new Uint16Array(this.slots.length * 4);
      this.shift -= 2;
      for (let entry = 0; entry < size; entry++) this.place(entry);
    }
    this.hashes[size] = hash;
    this.place(this.size++);
    return true;
  }

  private place(entry: number): void {
    const { slots } = this;
    let slot = this.hashes[entry]! >>> this.shift;
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = entry + 1;
  }
}

/** Compares bits, so 0 and -0 stay apart and each NaN keeps its payload. */
export class NumberDictionary extends HashTable implements Dictionary<Numbers> {
  /** The first and the last word of each entry, which for 32 bits are the same. */
  private words: Int32Array = new Int32Array(FIRST_ENTRIES * 2);

  constructor(private readonly width: number) {
    super();
  }

  lookUp(values: Numbers, indexes: Uint16Array): boolean {
    const { words, stride, count } = values;
    for (let at = 0; (at = this.lookUpKnown(values, indexes, at)) < count;) {
      const low = words[at * stride]!;
      const high = words[at * stride + this.width - 1]!;
      const entry = this.size;
      if (!this.claim(hashWords(low, high), at)) return false;
      if (entry * 2 === this.words.length) this.words = enlarge(this.words, entry * 8);
      this.words[entry * 2] = low;
      this.words[entry * 2 + 1] = high;
      indexes[at++] = entry;
    }
    this.seen += count;
    return true;
  }

  entries(): Numbers {
    return { words: this.words, stride: 2, count: this.size };
  }

  /** Stops at the first new value. */
  private lookUpKnown({ words, stride, count }: Numbers, indexes: Uint16Array, at: number): number {
    const { slots, shift, words: known } = this;
    const mask = slots.length - 1;
    const last = this.width - 1;
    for (; at < count; at++) {
      const low = words[at * stride]!;
      const high = words[at * stride + last]!;
      for (let slot = hashWords(low, high) >>> shift; ; slot = (slot + 1) & mask) {
        const entry = slots[slot]! - 1;
        if (entry < 0) return at;
        if (known[entry * 2] !== low || known[entry * 2 + 1] !== high) continue;
        indexes[at] = entry;
        break;
      }
    }
    return at;
  }
}

export class SpanDictionary extends HashTable implements Dictionary<Spans> {
  private readonly content = new GrowingBytes();
  private offsets: Int32Array = new Int32Array(FIRST_ENTRIES + 1);

  lookUp(values: Spans, indexes: Uint16Array): boolean {
    const { bytes, starts, ends, count } = values;
    const view = viewBytes(bytes);
    for (let at = 0; (at = this.lookUpKnown(values, view, indexes, at)) < count;) {
      const start = starts[at]!;
      const end = ends[at]!;
      const entry = this.size;
      if (this.content.length + end - start > MOST_BYTES || !this.claim(hashSpan(view, start, end), at)) return false;
      if (entry + 1 === this.offsets.length) this.offsets = enlarge(this.offsets, entry * 4 + 1);
      this.content.append(bytes.subarray(start, end));
      this.offsets[entry + 1] = this.content.length;
      indexes[at++] = entry;
    }
    this.seen += count;
    return true;
  }

  entries(): Spans {
    return { bytes: this.content.content(), starts: this.offsets, ends: this.offsets.subarray(1), count: this.size };
  }

  /** Stops at the first new value. */
  private lookUpKnown({ starts, ends, count }: Spans, view: DataView, indexes: Uint16Array, at: number): number {
    const { slots, shift, hashes, offsets } = this;
    const known = this.content.view;
    const mask = slots.length - 1;
    for (; at < count; at++) {
      const start = starts[at]!;
      const length = ends[at]! - start;
      const hash = hashSpan(view, start, start + length);
      for (let slot = hash >>> shift; ; slot = (slot + 1) & mask) {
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

function hashWords(low: number, high: number): number {
  return Math.imul(low ^ Math.imul(high ^ (high >>> 15), 0x85ebca6a | 0), GOLDEN_RATIO);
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

function enlarge(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(length);
  larger.set(array);
  return larger;
}
