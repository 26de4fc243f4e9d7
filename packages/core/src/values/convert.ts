import type { Batch, Column, ColumnType, Vector } from '../contracts/values.js';
import { VectorBuilder } from './builder.js';
import { textReader, valueReader } from './readers.js';
import { setText, setValue } from './setters.js';
import { parseLayout } from './types.js';

/** Gives each vector its column's type, through exact text. Only a float may round; what does not fit is unrepresentable. */
export function convertBatch(batch: Batch, columns: readonly Pick<Column, 'type'>[]): Batch {
  const vectors = batch.vectors.map((vector, index) => convertVector(vector, columns[index]!.type));
  return vectors.every((vector, index) => vector === batch.vectors[index]) ? batch : { ...batch, vectors };
}

function convertVector(vector: Vector, type: ColumnType): Vector {
  if (vector.type === type && !(type === 'text' && vector.unrepresentable)) return vector;
  const { element, kind } = parseLayout(type);
  if (element && vector.child) return { ...vector, type, child: convertVector(vector.child, element) };
  if (type === 'text' && !vector.unrepresentable && (vector.type === 'json' || vector.type === 'decimal')) {
    return { ...vector, type };
  }
  const builder = new VectorBuilder(type);
  builder.reserveRows(vector.length);
  const readText = textReader(vector);
  const readFloat = vector.type.startsWith('float') && /int|decimal/.test(kind) ? valueReader(vector) : undefined;
  for (let row = 0; row < vector.length; row++) {
    const text = readText(row);
    const float = readFloat?.(row);
    // The shortest text of a large float ends in zeros that are not its digits.
    if (Number.isInteger(float)) setValue(builder, row, BigInt(float as number));
    else if (type === 'bytes' && text !== null) builder.setString(row, text);
    else setText(builder, row, text);
  }
  return builder.finish(vector.length);
}
