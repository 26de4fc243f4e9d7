import {
  BatchBuilder,
  QueryBasketError,
  batchBytes,
  giveBack,
  type Batch,
  type Column,
} from '@querybasket/core/sink-kit';
import { ipcStream, toRecordBatch } from '@querybasket/core/arrow';
import wasm from 'parquet-wasm/node';
import { gainsByDictionary } from './dictionary.js';

/** Before encoding. WebAssembly memory never shrinks, and each thread needs a few times this much. */
const ROW_GROUP_BYTES = 10 * 1024 * 1024;

const CODECS = {
  snappy: wasm.Compression.SNAPPY,
  zstd: wasm.Compression.ZSTD,
  gzip: wasm.Compression.GZIP,
  brotli: wasm.Compression.BROTLI,
  lz4: wasm.Compression.LZ4_RAW,
  none: wasm.Compression.UNCOMPRESSED,
};

/** A whole file for each row group, and at least one. */
export async function* rowGroupFiles(
  columns: readonly Column[],
  batches: AsyncIterable<Batch>,
  compression: keyof typeof CODECS,
): AsyncGenerator<Uint8Array> {
  if (columns.length === 0) {
    throw new QueryBasketError('UNSUPPORTED', 'Parquet cannot hold a result with no columns.', {
      remedy: 'Select at least one column.',
    });
  }
  const group: Batch[] = [];
  let bytes = 0;
  let written = false;
  for await (const batch of batches) {
    group.push(batch);
    bytes += batchBytes(batch);
    if (bytes < ROW_GROUP_BYTES) continue;
    yield writeFile(columns, group.splice(0), compression);
    bytes = 0;
    written = true;
  }
  if (!written && group.length === 0) group.push(new BatchBuilder(columns).finish());
  if (group.length > 0) yield writeFile(columns, group, compression);
}

function writeFile(columns: readonly Column[], group: readonly Batch[], compression: keyof typeof CODECS): Uint8Array {
  const stream = ipcStream(group.map((batch) => toRecordBatch(columns, batch)));
  const plain = columns.filter((_, at) => !gainsByDictionary(group[0]!.vectors[at]!));
  try {
    // Each call here takes over the WebAssembly objects that it is given, so none is left to free.
    const table = wasm.Table.fromIPCStream(stream);
    giveBack(stream);
    let properties = new wasm.WriterPropertiesBuilder()
      .setCompression(CODECS[compression])
      .setStatisticsEnabled(wasm.EnabledStatistics.Chunk);
    for (const { name } of plain) properties = properties.setColumnDictionaryEnabled(name, false);
    return wasm.writeParquet(table, properties.build());
  } catch (cause) {
    throw new QueryBasketError('OUTPUT_FAILED', `The rows could not be written as Parquet: ${String(cause)}`, {
      remedy:
        "If a text column is not valid UTF-8, read it with types: { COLUMN: 'bytes' }. Otherwise try another format.",
      cause,
    });
  }
}
