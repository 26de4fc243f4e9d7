import { borrowBytes, giveBack } from '@querybasket/core/sink-kit';

const EMPTY = new Uint8Array(0);
const EMPTY_VIEW = new DataView(EMPTY.buffer);
const MOST_SCRATCH_BYTES = 4 * 1024 * 1024;

/** Bytes that grow at their end, in core's spare buffers. What lies past `length` is left from other users. */
export class GrowingBytes {
  length = 0;
  /** Both are replaced by `reserve`. */
  bytes: Uint8Array = EMPTY;
  view: DataView = EMPTY_VIEW;

  reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;
    const { buffer } = borrowBytes(Math.max(this.length + more, this.bytes.length * 2));
    const bytes = new Uint8Array(buffer);
    bytes.set(this.content());
    giveBack(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(buffer);
  }

  append(source: Uint8Array): void {
    this.reserve(source.length);
    this.bytes.set(source, this.length);
    this.length += source.length;
  }

  /** Adds room for the caller to fill. For content that is all 16-bit numbers. */
  appendShorts(count: number): Uint16Array {
    this.reserve(count * 2);
    this.length += count * 2;
    return new Uint16Array(this.bytes.buffer, this.length - count * 2, count);
  }

  content(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  shorts(): Uint16Array {
    return new Uint16Array(this.bytes.buffer, 0, this.length / 2);
  }

  /** Empties it, and gives its memory to the next user. */
  release(): void {
    giveBack(this.bytes);
    this.length = 0;
    this.bytes = EMPTY;
    this.view = EMPTY_VIEW;
  }
}

/** Working memory that all columns share. What a call gives lasts until the next, so nothing may wait in between. */
export function createScratch(): (length: number) => Int32Array {
  let kept = new Int32Array(0);
  return (length) => {
    if (length <= kept.length) return kept.subarray(0, length);
    if (length * 4 > MOST_SCRATCH_BYTES) return new Int32Array(length);
    kept = new Int32Array(Math.max(length, kept.length * 2));
    return kept.subarray(0, length);
  };
}

export function viewBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}
