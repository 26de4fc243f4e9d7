import { asView } from './ascii.js';
import { borrowCopy } from './spare-buffers.js';

const FIRST_BYTES = 1024;

/** A growing buffer. Call `reserve`, then write into what it gives from `at`, and move `at` on. */
export class Output {
  bytes: Buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  /** Of the same bytes. */
  view: DataView = asView(this.bytes);
  at = 0;

  reserve(more: number): Buffer {
    if (this.at + more > this.bytes.length) {
      const bytes = Buffer.allocUnsafeSlow(Math.max(this.at + more, this.bytes.length * 2));
      this.bytes.copy(bytes, 0, 0, this.at);
      this.bytes = bytes;
      this.view = asView(bytes);
    }
    return this.bytes;
  }

  byte(value: number): void {
    this.reserve(1)[this.at++] = value;
  }

  text(text: string): void {
    this.at += this.reserve(Buffer.byteLength(text)).write(text, this.at);
  }

  copy(source: Uint8Array, start: number, end: number): void {
    const bytes = this.reserve(end - start);
    let { at } = this;
    this.at += end - start;
    if (end - start < 64) for (let from = start; from < end; from++) bytes[at++] = source[from]!;
    else bytes.set(source.subarray(start, end), at);
  }

  /** Copies out what was written from `start`, and starts again. */
  take(start = 0): Uint8Array {
    const chunk = borrowCopy(this.bytes.subarray(start), this.at - start);
    this.at = 0;
    return chunk;
  }
}
