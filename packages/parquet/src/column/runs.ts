// Parquet's hybrid of run-length encoding and bit packing, for levels and dictionary indexes of 1 to 16 bits.
import type { GrowingBytes } from './buffers.js';

/** Values are packed in groups of this many. */
const GROUP = 8;
/** A shorter run saves less than its own header and that of the packed values after it. */
const SHORTEST_RUN_BITS = 48;
const MOST_HEADER_BYTES = 5;

export function writeRuns(out: GrowingBytes, values: Uint16Array, bits: number): void {
  const { length } = values;
  const shortestRun = Math.max(GROUP, Math.ceil(SHORTEST_RUN_BITS / bits));
  let packedFrom = 0;
  for (let at = 0; at + shortestRun <= length;) {
    const value = values[at]!;
    let end = at + 1;
    if (values[at + shortestRun - 1] === value) while (end < length && values[end] === value) end++;
    if (end - at < shortestRun) {
      at += GROUP;
      continue;
    }
    writePacked(out, values, packedFrom, at, bits);
    writeRun(out, value, end - at, bits);
    packedFrom = at = end;
  }
  writePacked(out, values, packedFrom, length, bits);
}

export function writeRun(out: GrowingBytes, value: number, count: number, bits: number): void {
  writeHeader(out, count * 2);
  out.reserve(2);
  out.view.setUint16(out.length, value, true);
  out.length += Math.ceil(bits / 8);
}

/** Packs values from the lowest bit up, and fills the last group with zeros. */
export function packBits(out: GrowingBytes, values: Uint16Array, start: number, end: number, bits: number): void {
  const size = Math.ceil((end - start) / GROUP) * bits;
  out.reserve(size + 2);
  const { view } = out;
  let to = out.length;
  let pending = 0;
  let pendingBits = 0;
  for (let at = start; at < end; at++) {
    pending |= values[at]! << pendingBits;
    pendingBits += bits;
    if (pendingBits < 16) continue;
    view.setUint16(to, pending, true);
    to += 2;
    pending >>= 16;
    pendingBits -= 16;
  }
  view.setUint16(to, pending, true);
  out.length += size;
  out.bytes.fill(0, to + 2, out.length);
}

function writePacked(out: GrowingBytes, values: Uint16Array, start: number, end: number, bits: number): void {
  if (start === end) return;
  writeHeader(out, Math.ceil((end - start) / GROUP) * 2 + 1);
  packBits(out, values, start, end, bits);
}

function writeHeader(out: GrowingBytes, header: number): void {
  out.reserve(MOST_HEADER_BYTES);
  for (; header > 0x7f; header >>>= 7) out.bytes[out.length++] = header | 0x80;
  out.bytes[out.length++] = header;
}
