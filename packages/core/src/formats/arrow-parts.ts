import { RecordBatchReader, util, type Data } from 'apache-arrow';
import type { Batch, Column, ColumnType, Vector } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { arrowSchema } from '../values/to-arrow.js';
import { parseLayout } from '../values/types.js';

/** The batches share the parts' memory. */
export async function* readParts(columns: readonly Column[], parts: AsyncIterable<Uint8Array>): AsyncGenerator<Batch> {
  const expected = arrowSchema(columns);
  for await (const part of parts) {
    for (const { schema, numRows, data } of RecordBatchReader.from(part)) {
      if (!util.compareSchemas(schema, expected)) {
        throw new QueryBasketError('OUTPUT_DAMAGED', "A part's columns are not those of the query.", {
          remedy: 'Extract again with overwrite: true.',
        });
      }
      if (numRows === 0) continue;
      yield { rowCount: numRows, vectors: columns.map(({ type }, column) => toVector(type, data.children[column]!)) };
    }
  }
}

function toVector(type: ColumnType, data: Data): Vector {
  const { width, element } = parseLayout(type);
  const values = element ? new Uint8Array(0) : (data.values as ArrayBufferView);
  return {
    type,
    length: data.length,
    nullCount: data.nullCount,
    values: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    validity: data.nullCount > 0 ? data.nullBitmap : undefined,
    offsets: width === 0 ? (data.valueOffsets as Int32Array) : undefined,
    child: element && toVector(element, data.children[0]!),
  };
}
