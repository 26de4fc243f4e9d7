import type { Batch, Column, Value } from '../contracts/values.js';
import { BatchBuilder, setValue } from '../values/index.js';

/** Makes batches of a driver's rows, which arrive in arrays of any length. Give text where a number or Date would round. */
export async function* toBatches(
  columns: readonly Column[],
  chunks: AsyncIterable<readonly (readonly Value[])[]>,
  batchRows: number,
): AsyncGenerator<Batch> {
  const builder = new BatchBuilder(columns, batchRows);
  for await (const rows of chunks) {
    for (const values of rows) {
      const row = builder.addRow();
      builder.vectors.forEach((vector, at) => setValue(vector, row, values[at]!));
      if (builder.isFull()) yield builder.finish();
    }
  }
  if (builder.rowCount > 0) yield builder.finish();
}
