import { DuckDBBlobVector, DuckDBTypeId, type DuckDBDataChunk, type DuckDBType } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { unsupported, type ColumnType, type SourceColumn, type Value } from '@querybasket/core/dialect-kit';

const TYPES: Partial<Record<keyof typeof DuckDBTypeId, ColumnType>> = {
  BOOLEAN: 'bool',
  TINYINT: 'int16',
  UTINYINT: 'int16',
  SMALLINT: 'int16',
  USMALLINT: 'int32',
  INTEGER: 'int32',
  UINTEGER: 'int64',
  BIGINT: 'int64',
  UBIGINT: 'uint64',
  HUGEINT: 'decimal',
  UHUGEINT: 'decimal',
  FLOAT: 'float32',
  DOUBLE: 'float64',
  VARCHAR: 'text',
  UUID: 'text',
  SQLNULL: 'text',
  BLOB: 'bytes',
  DATE: 'date',
  TIME: 'time',
  TIMESTAMP: 'timestamp',
  TIMESTAMP_NS: 'timestamp_ns',
  TIMESTAMP_TZ: 'timestamptz',
};

export function toColumn(name: string, duckType: DuckDBType): SourceColumn {
  const native = duckType.alias ?? duckType.toString();
  if (native === 'JSON') return { name, native, type: 'json' };
  if (duckType.typeId === DuckDBTypeId.DECIMAL)
    return { name, native, type: `decimal(${duckType.width},${duckType.scale})` };
  const type = TYPES[DuckDBTypeId[duckType.typeId] as keyof typeof DuckDBTypeId];
  if (type) return { name, native, type };
  throw unsupported(`The column "${name}" is a ${native}, which is not read.`, 'Cast it to VARCHAR or JSON.');
}

/** A chunk's rows. Decimals and times go as text, which querybasket parses exactly. */
export function readChunk(chunk: DuckDBDataChunk, columns: readonly SourceColumn[]): Value[][] {
  const readers = columns.map(({ native }, at): ((row: number) => Value) => {
    if (native === 'VARCHAR' || native === 'JSON' || native === 'BLOB') {
      // Text is taken as bytes, because the driver's decoder drops a leading U+FEFF.
      const blobs = DuckDBBlobVector.fromRawVector(bindings.data_chunk_get_vector(chunk.chunk, at), chunk.rowCount);
      return (row) => {
        const bytes = blobs.getItemBytes(row);
        return bytes && (native === 'BLOB' ? bytes : Buffer.from(bytes).toString());
      };
    }
    const vector = chunk.getColumnVector(at);
    return (row) => {
      const value = vector.getItem(row);
      if (value === null || typeof value !== 'object') return value;
      // The driver would print an infinite date as a real one.
      if ('days' in value && 'isFinite' in value && !value.isFinite) return value.days > 0 ? 'infinity' : '-infinity';
      return value.toString();
    };
  });
  return Array.from({ length: chunk.rowCount }, (_, row) => readers.map((read) => read(row)));
}
