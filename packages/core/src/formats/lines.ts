import type { Batch } from '../contracts/values.js';
import type { CellWriter } from '../values/json.js';
import { Output } from '../values/output.js';

const CHUNK_BYTES = 512 * 1024;

/** Writes a line for each row, and gives the bytes in chunks. */
export async function* encodeLines(
  batches: AsyncIterable<Batch>,
  lineWriter: (batch: Batch, out: Output) => CellWriter,
): AsyncGenerator<Uint8Array> {
  const out = new Output();
  for await (const batch of batches) {
    const write = lineWriter(batch, out);
    for (let row = 0; row < batch.rowCount;) {
      row = fillChunk(write, out, row, batch.rowCount);
      yield out.take();
    }
  }
}

function fillChunk(write: CellWriter, out: Output, row: number, rowCount: number): number {
  while (row < rowCount && out.at < CHUNK_BYTES) write(row++);
  return row;
}
