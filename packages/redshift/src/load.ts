import { unrepresentable, type Batch, type DescribedColumn, type Vector } from '@querybasket/core/dialect-kit';
import { cellText } from '@querybasket/postgres/internal';
import type { Server } from './server.js';
import { bytesLiteral, quoteText } from './syntax.js';

/** A statement may be 16 MB, but long lists of rows are slow to plan. */
const INSERT_CHARACTERS = 512 * 1024;

/** A batch's rows as lists for VALUES. `targets` are the columns that receive them. */
export function* valueLists(
  { rowCount, vectors }: Batch,
  targets: readonly DescribedColumn[],
  server: Server,
): Generator<string, void> {
  const literals = vectors.map((vector, at) => createLiteralWriter(vector, targets[at]!, server));
  let list = '';
  for (let row = 0; row < rowCount; row++) {
    list += `${list && ', '}(${literals.map((literal) => literal(row)).join(', ')})`;
    if (list.length < INSERT_CHARACTERS && row < rowCount - 1) continue;
    yield list;
    list = '';
  }
}

function createLiteralWriter(
  vector: Vector,
  { name, native }: DescribedColumn,
  server: Server,
): (row: number) => string {
  const cell = cellText(vector, name, native);
  // Redshift counts lengths in bytes, and silently drops trailing blanks beyond the length.
  const length = Number(/^varchar\((\d+)\)/.exec(native)?.[1] ?? Infinity);
  return (row) => {
    const text = cell(row);
    if (text === null) return 'NULL';
    if (vector.type === 'bytes') return bytesLiteral(text, server);
    if (text.endsWith(' ') && Buffer.byteLength(text) > length) {
      throw unrepresentable(`Column "${name}" holds a value that ${native} would cut.`, 'Load it into a wider type.');
    }
    // Unparsed, a document would be stored as one string.
    const isDocument = native === 'super' && vector.type === 'json';
    return isDocument ? `JSON_PARSE(${quoteText(text, server)})` : quoteText(text, server);
  };
}
