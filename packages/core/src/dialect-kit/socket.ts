import { Socket, type SocketConstructorOpts } from 'node:net';
import { borrowBytes } from '../values/spare-buffers.js';

const READ_BYTES = 256 * 1024;
/** A shorter read is copied out, so that unread chunks hold at most eight times their length. */
const COPIED_BELOW_BYTES = READ_BYTES / 8;

/** An ordinary socket, not yet connected, whose chunks may be passed to `giveBack` once they have been read. */
export function recyclingSocket(): Socket {
  let next = borrowBytes(READ_BYTES);
  const onread = {
    buffer: () => next,
    callback(length: number): boolean {
      const chunk = length < COPIED_BELOW_BYTES ? borrowBytes(length) : next;
      if (chunk === next) next = borrowBytes(READ_BYTES);
      else chunk.set(next.subarray(0, length));
      return socket.push(Buffer.from(chunk.buffer, 0, length));
    },
  };
  const socket: Socket = new Socket({ onread } as SocketConstructorOpts);
  return socket;
}
