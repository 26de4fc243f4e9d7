import type { Format } from '../contracts/files.js';
import { jsonWriter } from '../values/json.js';
import { encodeLines } from './lines.js';

/** A JSON object for each row, one a line. */
export function jsonl(): Format {
  return {
    name: 'jsonl',
    extension: '.jsonl',
    copiesBatches: true,
    releasesChunks: true,
    recipe: { module: import.meta.url },
    encode: (columns, batches) =>
      encodeLines(batches, {
        syntax: 'json',
        before: columns.map(({ name }, column) => `${column > 0 ? ',' : '{'}${JSON.stringify(name)}:`),
        ending: columns.length > 0 ? '}\n' : '{}\n',
        createWriter: jsonWriter,
      }),
    join: (_columns, parts) => parts,
  };
}

export default jsonl;
