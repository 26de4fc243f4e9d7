// For querybasket's own packages. It is not public API, and changes with any release.
import { open, type FileHandle } from 'node:fs/promises';
import { QueryBasketError, getMessage } from '@querybasket/core/sink-kit';
import { RecordBatchReader, type RecordBatch } from 'apache-arrow';
import wasm from 'parquet-wasm/node';
import { FooterWriter, MAGIC, TRAILER_BYTES, findFooter, readFooter } from './footer.js';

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
    const footer = await readRange(file, findFooter(trailer, size), size - TRAILER_BYTES);
    const { description, rowGroups } = readFooter(footer);
    for (const group of rowGroups) {
      const end = group.start + group.bytes;
      if (end > size) throw new RangeError('its footer names pages past its end');
      const alone = new FooterWriter(description);
      alone.add(group);
      yield* decode(Buffer.concat([MAGIC, await readRange(file, group.start, end), alone.finish()]));
    }
    if (rowGroups.length > 0) return;
    const empty = Buffer.concat([MAGIC, new FooterWriter(description).finish()]);
    yield* RecordBatchReader.from(wasm.readSchema(empty).intoIPCStream());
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
