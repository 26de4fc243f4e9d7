// For querybasket's own packages. It is not public API, and changes with any release.
import { open, type FileHandle } from 'node:fs/promises';
import { QueryBasketError, getMessage } from '@querybasket/core/sink-kit';
import { RecordBatchReader, type RecordBatch } from 'apache-arrow';
import wasm from 'parquet-wasm/node';
import { Footer, MAGIC, TRAILER_BYTES, footerStart, moveRowGroup } from './footer.js';

const BATCH_ROWS = 16_384;

/**
 * Holds one row group at a time. A file with no rows gives one empty batch, for its schema.
 * Each row group is decoded as a file of its own, because parquet-wasm's streaming reader hangs on a damaged file.
 */
export async function* readParquet(path: string): AsyncGenerator<RecordBatch, void> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    const { size } = await file.stat();
    const trailer = await readRange(file, Math.max(size - TRAILER_BYTES, 0), size);
    const footer = new Footer(await readRange(file, footerStart(trailer, size), size - TRAILER_BYTES));
    for (const group of footer.rowGroups) {
      if (group.end > size) throw new RangeError('its footer names pages past its end');
      const pages = await readRange(file, group.start, group.end);
      yield* decode(Buffer.concat([MAGIC, pages, footer.ending([moveRowGroup(group, MAGIC.length)])]));
    }
    if (footer.rowGroups.length > 0) return;
    yield* RecordBatchReader.from(wasm.readSchema(Buffer.concat([MAGIC, footer.ending([])])).intoIPCStream());
  } catch (cause) {
    throw new QueryBasketError('INVALID_INPUT', `${path} cannot be read as Parquet: ${getMessage(cause)}.`, {
      remedy: 'Check that the path names a whole Parquet file.',
      cause,
    });
  } finally {
    await file?.close();
  }
}

function* decode(content: Uint8Array): Generator<RecordBatch> {
  const table = wasm.readParquet(content, { batchSize: BATCH_ROWS });
  try {
    for (let index = 0; index < table.numBatches; index++) {
      yield* RecordBatchReader.from(table.recordBatch(index)!.intoIPCStream());
    }
  } finally {
    table.free();
  }
}

async function readRange(file: FileHandle, start: number, end: number): Promise<Uint8Array> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}
