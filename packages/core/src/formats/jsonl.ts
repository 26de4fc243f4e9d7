import type { Format } from '../contracts/files.js';
import type { Batch } from '../contracts/values.js';
import { jsonWriter, type CellWriter } from '../values/json.js';
import type { Output } from '../values/output.js';
import { encodeLines } from './lines.js';

/** A JSON object for each row, one a line. */
export function jsonl(): Format {
  return {
    name: 'jsonl',
    extension: '.jsonl',
    recipe: { module: import.meta.url },
    encode(columns, batches) {
      const keys = columns.map(({ name }, index) => Buffer.from(`${index ? ',' : '{'}${JSON.stringify(name)}:`));
      return encodeLines(batches, (batch, out) => lineWriter(keys, batch, out));
    },
    join: (_columns, parts) => parts,
  };
}

export default jsonl;

function lineWriter(keys: readonly Buffer[], { vectors }: Batch, out: Output): CellWriter {
  const writers = vectors.map((vector) => jsonWriter(vector, out));
  const ending = Buffer.from(keys.length > 0 ? '}\n' : '{}\n');
  return (row) => {
    for (let column = 0; column < writers.length; column++) {
      out.copy(keys[column]!, 0, keys[column]!.length);
      writers[column]!(row);
    }
    out.copy(ending, 0, ending.length);
  };
}
