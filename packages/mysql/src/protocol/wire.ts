import type { Socket } from 'node:net';
import { connectionLost, giveBack, type QueryBasketError } from '@querybasket/core/dialect-kit';

const HEADER_BYTES = 4;
/** A packet of this length goes on in the next. */
const FULL_PACKET = 0xff_ff_ff;
/** The socket is paused once this much waits unread. */
const HIGH_WATER_BYTES = 1024 * 1024;
const NOTHING: Buffer = Buffer.alloc(0);

/** Reads a socket as packets, on demand. A slow consumer therefore makes the server wait, and memory does not grow. */
export class Wire {
  /** After `next`, the packet is `bytes` from `start` to `end`. */
  bytes: Buffer = NOTHING;
  start = 0;
  end = 0;
  /** Set once no more bytes will come. */
  failure: QueryBasketError | undefined;
  private chunk: Buffer = NOTHING;
  private at = 0;
  private readonly queue: Buffer[] = [];
  private queued = 0;
  private readonly spent: Buffer[] = [];
  /** The length of a packet whose header has been read, but not its body. */
  private awaited: number | undefined;
  private readonly parts: Buffer[] = [];
  private wake: (() => void) | undefined;

  constructor(
    private readonly socket: Socket,
    readonly address: string,
  ) {
    socket.on('data', (data: Buffer) => {
      this.queue.push(data);
      this.queued += data.length;
      if (this.queued >= HIGH_WATER_BYTES) socket.pause();
      this.wake?.();
    });
    socket.on('error', (error) => this.fail(connectionLost(address, error)));
    socket.on('close', () => this.fail(connectionLost(address)));
    if (socket.destroyed) this.fail(connectionLost(address));
    socket.resume();
  }

  /** Sends a command. */
  send(payload: Buffer): void {
    if (this.failure) throw this.failure;
    for (let at = 0, sequence = 0; at <= payload.length; at += FULL_PACKET, sequence++) {
      const body = payload.subarray(at, at + FULL_PACKET);
      const header = Buffer.from([body.length, body.length >> 8, body.length >> 16, sequence]);
      this.socket.write(Buffer.concat([header, body]));
    }
  }

  /** Moves to the next packet, if all of it has come. One that lies in a single chunk is not copied. */
  next(): boolean {
    const { chunk, at } = this;
    if (at + HEADER_BYTES <= chunk.length && this.awaited === undefined && this.parts.length === 0) {
      const length = chunk[at]! | (chunk[at + 1]! << 8) | (chunk[at + 2]! << 16);
      const end = at + HEADER_BYTES + length;
      if (end <= chunk.length && length < FULL_PACKET) {
        this.bytes = chunk;
        this.start = at + HEADER_BYTES;
        this.at = this.end = end;
        return true;
      }
    }
    return this.nextAcrossChunks();
  }

  /** Waits for more bytes, which may overwrite earlier packets. Call it only once `next` has given false. */
  async fill(): Promise<void> {
    this.spent.splice(0).forEach(giveBack);
    if (this.failure) throw this.failure;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.socket.resume();
    });
  }

  async packet(): Promise<Buffer> {
    while (!this.next()) await this.fill();
    return this.bytes.subarray(this.start, this.end);
  }

  /** `farewell` is a last command, without which the server logs an aborted connection. */
  close(reason: QueryBasketError, farewell?: Buffer): void {
    if (farewell && !this.failure) this.send(farewell);
    this.fail(reason);
    this.socket.destroy();
  }

  private fail(reason: QueryBasketError): void {
    this.failure ??= reason;
    this.wake?.();
  }

  private nextAcrossChunks(): boolean {
    for (;;) {
      const length = (this.awaited ??= this.take(HEADER_BYTES)?.readUIntLE(0, 3));
      const body = length === undefined ? undefined : this.take(length);
      if (!body) return false;
      this.awaited = undefined;
      this.parts.push(body);
      if (length !== FULL_PACKET) break;
    }
    const parts = this.parts.splice(0);
    this.bytes = parts.length === 1 ? parts[0]! : Buffer.concat(parts);
    this.start = 0;
    this.end = this.bytes.length;
    return true;
  }

  private take(length: number): Buffer | undefined {
    if (this.chunk.length - this.at + this.queued < length) return undefined;
    const taken = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length;) {
      if (this.at === this.chunk.length) {
        this.spent.push(this.chunk);
        this.chunk = this.queue.shift()!;
        this.queued -= this.chunk.length;
        this.at = 0;
      }
      const copied = this.chunk.copy(taken, filled, this.at);
      filled += copied;
      this.at += copied;
    }
    return taken;
  }
}
