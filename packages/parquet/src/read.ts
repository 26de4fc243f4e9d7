// For querybasket's own packages. It is not public API, and changes with any release.
import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { QueryBasketError, messageOf } from '@querybasket/core/internal';
import { RecordBatchReader, type RecordBatch } from 'apache-arrow';
import wasm from 'parquet-wasm/node';

const BATCH_ROWS = 16_384;

/** Holds one row group's compressed pages and one batch. A file with no rows gives one empty batch, for its schema. */
export async function* readParquet(path: string): AsyncGenerator<RecordBatch, void> {
  let file: wasm.ParquetFile | undefined;
  try {
    // openAsBlob does not say why it failed.
    await stat(path);
    file = await wasm.ParquetFile.fromFile(await openAsBlob(path));
    let empty = true;
    const batches = (await file.stream({ batchSize: BATCH_ROWS, concurrency: 1 })) as AsyncIterable<wasm.RecordBatch>;
    for await (const batch of batches) {
      empty = false;
      yield* RecordBatchReader.from(batch.intoIPCStream());
    }
    if (empty) yield* RecordBatchReader.from(file.schema().intoIPCStream());
  } catch (cause) {
    throw new QueryBasketError('INVALID_INPUT', `${path} cannot be read as Parquet: ${messageOf(cause)}`, {
      remedy: 'Check that the path names a whole Parquet file.',
      cause,
    });
  } finally {
    file?.free();
  }
}
