import { finished, type Writable } from 'node:stream';
import { linkedController, unlessAborted } from '../waiting.js';
import { outputFailed } from './files/file-store.js';

export function isWritable(to: unknown): to is Writable {
  return typeof (to as Partial<Writable> | undefined)?.write === 'function';
}

/** Leaves the stream open, and returns only once it has taken the last chunk, which `pipeline` does not promise. */
export async function writeChunks(
  stream: Writable,
  chunks: AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<number> {
  const stopped = linkedController(signal);
  const fail = (cause: unknown): void => stopped.abort(outputFailed('the output stream', cause ?? 'it has ended'));
  const stopWatching = finished(stream, { readable: false }, fail);
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      await unlessAborted(
        new Promise<void>((resolve) => stream.write(chunk, (error) => (error ? fail(error) : resolve()))),
        stopped.signal,
      );
      bytes += chunk.length;
    }
    return bytes;
  } finally {
    // A stream that failed emits its error after the write's callback, and must still have a listener then.
    if (!stopped.signal.aborted) stopWatching();
    stopped.abort();
  }
}
