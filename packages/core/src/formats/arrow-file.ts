// Writing the file here saves a tenth of an extract's CPU time: apache-arrow takes 0.2 s to load, and 0.5 ms a batch.
import type { Batch, Column, Vector } from '../contracts/values.js';
import { assertRepresentable } from '../values/columnar.js';
import { encodeArrowSchema, encodeBatchHeader, encodeFooter, padTo8 } from './arrow-messages.js';

const MAGIC = Buffer.from('ARROW1\0\0');
const PADDING = new Uint8Array(8);
const NO_BYTES = new Uint8Array(0);
const LARGE_PIECE_BYTES = 16 * 1024;

export async function* encodeFile(
  columns: readonly Column[],
  batches: AsyncIterable<Batch>,
): AsyncGenerator<Uint8Array> {
  const head = Buffer.concat([MAGIC, encodeArrowSchema(columns)]);
  let fileBytes = head.length;
  yield head;
  const blocks: number[][] = [];
  for await (const { rowCount, vectors } of batches) {
    if (rowCount === 0) continue;
    vectors.forEach((vector, column) => assertRepresentable(columns[column]!, vector));
    const flat = vectors.flatMap((vector) => (vector.child ? [vector, vector.child] : [vector]));
    const buffers = flat.flatMap(listBuffers);
    let bodyBytes = 0;
    const spans = buffers.map(({ length }) => {
      const start = bodyBytes;
      bodyBytes += padTo8(length);
      return [start, length];
    });
    const nodes = flat.map(({ length, nullCount }) => [length, nullCount]);
    const header = encodeBatchHeader(rowCount, nodes, spans, bodyBytes);
    blocks.push([fileBytes, header.length, bodyBytes]);
    fileBytes += header.length + bodyBytes;
    yield* padPieces([header, ...buffers]);
  }
  yield Buffer.concat([encodeFooter(columns, blocks), MAGIC.subarray(0, 6)]);
}

function listBuffers({ validity = NO_BYTES, offsets, values, child }: Vector): Uint8Array[] {
  const offsetBytes = offsets ? [new Uint8Array(offsets.buffer, offsets.byteOffset, offsets.byteLength)] : [];
  return [validity, ...offsetBytes, ...(child ? [] : [values])];
}

/** Large pieces are the batch's own buffers, and go on uncopied. The small ones between them are joined. */
function* padPieces(pieces: readonly Uint8Array[]): Generator<Uint8Array> {
  const small: Uint8Array[] = [];
  for (const piece of pieces) {
    if (piece.length >= LARGE_PIECE_BYTES) {
      if (small.length > 0) yield Buffer.concat(small.splice(0));
      yield piece;
    } else if (piece.length > 0) small.push(piece);
    if (piece.length % 8 > 0) small.push(PADDING.subarray(piece.length % 8));
  }
  if (small.length > 0) yield Buffer.concat(small);
}
