import type { Batch, Column, Value } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { BatchBuilder, setValue } from '../values/index.js';

type Rows = readonly (readonly Value[])[];

/** Makes batches of a driver's rows, which arrive in arrays of any length. Give text where a number or Date would round. */
export async function* toBatches(
  columns: readonly Column[],
  chunks: AsyncIterable<Rows> | Iterable<Rows>,
  batchRows: number,
): AsyncGenerator<Batch> {
  const builder = new BatchBuilder(columns, batchRows);
  for await (const rows of chunks) {
    for (const values of rows) {
      const row = builder.addRow();
      builder.vectors.forEach((vector, at) => setValue(vector, row, checkValue(values[at], columns[at]!)));
      if (builder.isFull()) yield builder.finish();
    }
  }
  if (builder.rowCount > 0) yield builder.finish();
}

/** A text column would otherwise take "undefined" or "[object Object]" for the value. */
function checkValue(value: Value | undefined, column: Column): Value {
  if (Array.isArray(value)) value.forEach((element) => checkValue(element, column));
  else if (value === undefined || (typeof value === 'object' && value !== null && !(value instanceof Uint8Array))) {
    const given = value === undefined ? 'no value' : 'an object';
    throw new QueryBasketError('UNSUPPORTED', `The dialect gave ${given} for the column "${column.name}".`, {
      remedy: 'Give each row as an array of null, booleans, numbers, bigints, strings, bytes and arrays.',
    });
  }
  return value;
}
