import { BatchBuilder, setText, type Column, type VectorBuilder } from '@querybasket/core/dialect-kit';
import { doubtfulText, type Encoding } from './encoding.js';
import { formatStored, type Stored } from './types.js';

/**
 * Puts the driver's rows into batches. A value of another storage class than its column's becomes an unrepresentable
 * value.
 */
export class RowDecoder {
  readonly builder: BatchBuilder;
  /** Set by text that the driver may have changed, for the reader to compare with its stored bytes and clear. */
  doubtful = false;
  private readonly doubtfulText: RegExp;

  constructor(columns: readonly Column[], batchRows: number, encoding: Encoding) {
    this.builder = new BatchBuilder(columns, batchRows);
    this.doubtfulText = doubtfulText(encoding);
  }

  add(values: readonly Stored[]): void {
    const { vectors } = this.builder;
    const row = this.builder.addRow();
    for (let column = 0; column < vectors.length; column++) {
      const vector = vectors[column]!;
      const value = values[column]!;
      if (typeof value === 'string') this.addText(vector, row, value);
      else if (typeof value === 'bigint') addInteger(vector, row, value);
      else if (value === null) vector.setNull(row);
      else if (typeof value === 'number' && vector.layout.kind === 'float64') vector.float64[row] = value;
      else if (typeof value === 'object' && vector.type === 'bytes') vector.setBytes(row, value, 0, value.length);
      else addOther(vector, row, value);
    }
  }

  private addText(vector: VectorBuilder, row: number, text: string): void {
    if (vector.layout.kind === 'text') {
      const { used } = vector;
      vector.setString(row, text);
      // A byte for each character means ASCII, which the driver never changes.
      if (vector.used - used === text.length) return;
    } else addOther(vector, row, text);
    this.doubtful ||= this.doubtfulText.test(text);
  }
}

function addInteger(vector: VectorBuilder, row: number, value: bigint): void {
  const { kind } = vector.layout;
  if (kind === 'int64') {
    vector.int64[row] = value;
    return;
  }
  // NUMERIC columns and arithmetic give integers among reals. Past 2^53 a float would print other digits.
  const real = Number(value);
  if (kind === 'float64' && Number.isSafeInteger(real)) vector.float64[row] = real;
  else addOther(vector, row, value);
}

const STORAGE_TYPES = new Set(['int64', 'float64', 'text', 'bytes']);

function addOther(vector: VectorBuilder, row: number, value: NonNullable<Stored>): void {
  if (STORAGE_TYPES.has(vector.type)) vector.setUnrepresentable(row, formatStored(value));
  else setText(vector, row, formatStored(value));
}
