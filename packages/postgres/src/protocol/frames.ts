import { giveBack } from '@querybasket/core/dialect-kit';
import { malformedRow } from '../errors.js';

const HEADER_BYTES = 5;
const COPY_DATA = 0x64;
const DATA_ROW = 0x44;
/** The server never allocates more for one message. */
const MAX_MESSAGE_BYTES = 2 ** 30;

export interface RowHandler {
  /** Receives the body of a DataRow or CopyData message in place. Returns true to pause reading. */
  row(bytes: Buffer, view: DataView, start: number, end: number): boolean;
  /** The bytes of the rows so far are about to be overwritten. */
  flush(): void;
}

/**
 * Divides the server's bytes into messages. A message within one chunk is read in place. One that spans chunks is
 * copied once, after all of it has arrived.
 */
export class Frames {
  /** Bytes received and not yet read. */
  buffered = 0;
  private chunks: Buffer[] = [];
  /** Where reading has reached in the first chunk. */
  private at = 0;

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
  }

  /** Gives rows to `onRow` until it asks for a pause, the bytes run out, or another kind of message comes. */
  take(onRow: RowHandler): Buffer | 'paused' | 'starved' {
    while (this.gather(HEADER_BYTES)) {
      const size = 1 + this.chunks[0]!.readUInt32BE(this.at + 1);
      if (size < HEADER_BYTES || size > MAX_MESSAGE_BYTES) throw malformedRow();
      if (!this.gather(size)) break;
      const stop = this.readChunk(this.chunks[0]!, onRow);
      onRow.flush();
      if (stop) return stop;
    }
    return 'starved';
  }

  private readChunk(bytes: Buffer, onRow: RowHandler): Buffer | 'paused' | undefined {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const limit = bytes.length;
    let at = this.at;
    try {
      while (at + HEADER_BYTES <= limit) {
        const start = at;
        const end = start + 1 + view.getUint32(start + 1);
        if (end > limit || end < start + HEADER_BYTES) break;
        at = end;
        const kind = bytes[start];
        if (kind !== COPY_DATA && kind !== DATA_ROW) return bytes.subarray(start, end);
        if (onRow.row(bytes, view, start + HEADER_BYTES, end)) return 'paused';
      }
      return undefined;
    } finally {
      this.buffered -= at - this.at;
      this.at = at;
    }
  }

  /** Makes the next `size` bytes contiguous in the first chunk. Returns false if they have not all arrived. */
  private gather(size: number): boolean {
    if (this.buffered < size) return false;
    const { chunks } = this;
    if (this.at === chunks[0]!.length) {
      giveBack(chunks.shift()!);
      this.at = 0;
    }
    if (chunks[0]!.length - this.at >= size) return true;
    const joined = Buffer.allocUnsafe(size);
    let filled = chunks[0]!.copy(joined, 0, this.at);
    let next = 1;
    while (filled < size) {
      const chunk = chunks[next]!;
      const copied = chunk.copy(joined, filled);
      filled += copied;
      if (copied === chunk.length) next++;
      else chunks[next] = chunk.subarray(copied);
    }
    chunks.splice(0, next, joined).forEach(giveBack);
    this.at = 0;
    return true;
  }
}
