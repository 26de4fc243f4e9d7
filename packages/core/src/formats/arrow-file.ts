import { AsyncByteQueue, RecordBatch, RecordBatchFileWriter, RecordBatchReader, util, type Schema } from 'apache-arrow';
import type { Batch, Column } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { arrowSchema, toRecordBatch } from '../values/to-arrow.js';

const LARGE_PIECE_BYTES = 16 * 1024;

/** Takes the writer's output as it is made. The writer's own queue has no back-pressure. */
class Pieces extends AsyncByteQueue {
  private pieces: Uint8Array[] = [];

  override write(piece: Uint8Array): void {
    this.pieces.push(piece);
  }

  /** Large pieces are the batch's own buffers, and go on uncopied. The small ones between them are joined. */
  *take(): Generator<Uint8Array> {
    const small: Uint8Array[] = [];
    for (const piece of this.pieces.splice(0)) {
      if (piece.length < LARGE_PIECE_BYTES) {
        small.push(piece);
        continue;
      }
      if (small.length > 0) yield Buffer.concat(small.splice(0));
      yield piece;
    }
    if (small.length > 0) yield Buffer.concat(small);
  }
}

export function encodeFile(columns: readonly Column[], batches: AsyncIterable<Batch>): AsyncIterable<Uint8Array> {
  return writeFile(arrowSchema(columns), batches, (batch) => [toRecordBatch(columns, batch)]);
}

export function joinFiles(columns: readonly Column[], parts: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  return writeFile(arrowSchema(columns), parts, (part) => RecordBatchReader.from(part));
}

async function* writeFile<Source>(
  schema: Schema,
  sources: AsyncIterable<Source>,
  batchesOf: (source: Source) => Iterable<RecordBatch>,
): AsyncGenerator<Uint8Array> {
  const pieces = new Pieces();
  const writer = new RecordBatchFileWriter().reset(pieces, schema);
  for await (const source of sources) {
    for (const batch of batchesOf(source)) {
      if (!util.compareSchemas(batch.schema, schema)) {
        throw new QueryBasketError('OUTPUT_DAMAGED', "A part's columns are not those of the query.", {
          remedy: 'Extract again with overwrite: true.',
        });
      }
      if (batch.numRows === 0) continue;
      // Given a schema of other classes, as a reader's is, the writer would end the file without a word.
      writer.write(new RecordBatch(schema, batch.data));
      yield* pieces.take();
    }
  }
  writer.finish();
  yield* pieces.take();
}
