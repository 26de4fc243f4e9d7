import { QueryBasketError, assertRepresentable, batchBytes, type Batch, type Column } from '@querybasket/core/sink-kit';
import type { Codec } from './codecs.js';
import { ChunkWriter } from './column/chunk.js';
import { FooterWriter, MAGIC, type RowGroup } from './footer.js';
import { describeFile } from './schema.js';

/** Before encoding. It is the size of a part, so a part is one row group. Only compressed pages are held. */
const ROW_GROUP_BYTES = 32 * 1024 * 1024;
const ROW_GROUP_ROWS = 1024 * 1024;

/** Each batch is encoded as it comes, and is not read again. */
export async function* writeFile(
  columns: readonly Column[],
  batches: AsyncIterable<Batch>,
  codec: Codec,
): AsyncGenerator<Uint8Array> {
  if (columns.length === 0) {
    throw new QueryBasketError('UNSUPPORTED', 'Parquet cannot hold a result with no columns.', {
      remedy: 'Select at least one column.',
    });
  }
  const footer = new FooterWriter(describeFile(columns));
  // It waits for the first row group, so that a query which fails at once writes nothing to a stream.
  const opening = [MAGIC];
  let group: RowGroupWriter | undefined;
  for await (const batch of batches) {
    if (batch.rowCount === 0) continue;
    group ??= new RowGroupWriter(columns, codec);
    group.add(batch);
    if (!group.isFull()) continue;
    yield* [...opening.splice(0), ...group.finish(footer)];
    group = undefined;
  }
  yield* [...opening, ...(group?.finish(footer) ?? []), footer.finish()];
}

class RowGroupWriter {
  private readonly writers: ChunkWriter[];
  private rowCount = 0;
  private bytes = 0;

  constructor(
    private readonly columns: readonly Column[],
    codec: Codec,
  ) {
    this.writers = columns.map((column) => new ChunkWriter(column, codec));
  }

  add(batch: Batch): void {
    batch.vectors.forEach((vector, at) => {
      assertRepresentable(this.columns[at]!, vector);
      this.writers[at]!.add(vector);
    });
    this.rowCount += batch.rowCount;
    this.bytes += batchBytes(batch);
  }

  isFull(): boolean {
    return this.bytes >= ROW_GROUP_BYTES || this.rowCount >= ROW_GROUP_ROWS;
  }

  /** Enters the row group in the footer, and gives its pages. */
  finish(footer: FooterWriter): Uint8Array[] {
    const group: RowGroup = { rowCount: this.rowCount, bytes: 0, chunks: [] };
    const pages = this.writers.flatMap((writer) => {
      const { chunk, pages } = writer.finish(group.bytes);
      group.chunks.push(chunk);
      group.bytes += chunk.compressedBytes;
      return pages;
    });
    footer.add(group);
    return pages;
  }
}
