import { finished, type Writable } from 'node:stream';
import { linkedController, unlessAborted } from '../connections/waiting.js';
import type { ExtractOptions, ExtractSummary, Query } from '../contracts/database.js';
import type { Batch } from '../contracts/values.js';
import { invalidOption } from '../options.js';
import { startReading } from '../read/read.js';
import type { Scope } from '../scope.js';
import { outputFailed } from '../sink/file-store.js';
import { resolveFormat } from '../sink/resolve.js';

export function isWritable(to: unknown): to is Writable {
  return typeof (to as Partial<Writable> | undefined)?.write === 'function';
}

export async function extractToStream(
  scope: Scope,
  query: Query,
  options: ExtractOptions,
  stream: Writable,
): Promise<ExtractSummary> {
  if (options.resume) throw invalidOption('Output to a stream cannot be resumed.', 'Write to a directory or a file.');
  const format = resolveFormat(options.format);
  const reading = await startReading(scope, query, options);
  let rows = 0;
  async function* counted(): AsyncGenerator<Batch> {
    for await (const batch of reading.batches) {
      rows += batch.rowCount;
      yield batch;
    }
  }
  try {
    const bytes = await writeChunks(stream, format.encode(reading.columns, counted()), options.signal);
    const { plan, instant } = reading.run;
    const { mode: consistency, reason: consistencyReason } = instant.held;
    return {
      rows,
      bytes,
      pages: plan.pages.length,
      resumedPages: 0,
      strategy: plan.strategy,
      reason: plan.reason,
      consistency,
      consistencyReason,
    };
  } finally {
    await reading.close();
  }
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
