import * as arrow from 'apache-arrow';
import type { Batch, Column, ColumnType, Vector } from '../contracts/values.js';
import { assertRepresentable, TYPE_KEY } from './columnar.js';
import { parseLayout, type Layout } from './types.js';

const ARROW_TYPES: Record<Layout['kind'], (layout: Layout) => arrow.DataType> = {
  bool: () => new arrow.Bool(),
  int16: () => new arrow.Int16(),
  int32: () => new arrow.Int32(),
  int64: () => new arrow.Int64(),
  uint64: () => new arrow.Uint64(),
  float32: () => new arrow.Float32(),
  float64: () => new arrow.Float64(),
  decimal128: ({ precision, scale }) => new arrow.Decimal(scale, precision, 128),
  decimal: () => new arrow.Utf8(),
  text: () => new arrow.Utf8(),
  json: () => new arrow.Utf8(),
  bytes: () => new arrow.Binary(),
  date: () => new arrow.DateDay(),
  time: () => new arrow.TimeMicrosecond(),
  time_ns: () => new arrow.TimeNanosecond(),
  timestamp: () => new arrow.TimestampMicrosecond(null),
  timestamp_ns: () => new arrow.TimestampNanosecond(null),
  timestamptz: () => new arrow.TimestampMicrosecond('UTC'),
  timestamptz_ns: () => new arrow.TimestampNanosecond('UTC'),
  list: ({ element }) => new arrow.List(toField('item', element!)),
};

export function arrowSchema(columns: readonly Column[]): arrow.Schema {
  return new arrow.Schema(columns.map(({ name, type }) => toField(name, type)));
}

/** Shares the batch's memory. */
export function toRecordBatch(columns: readonly Column[], { rowCount, vectors }: Batch): arrow.RecordBatch {
  const schema = arrowSchema(columns);
  const children = vectors.map((vector, index) => {
    assertRepresentable(columns[index]!, vector);
    return toData(vector, schema.fields[index]!.type as arrow.DataType);
  });
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(schema, arrow.makeData({ type, length: rowCount, nullCount: 0, children }));
}

function toField(name: string, type: ColumnType): arrow.Field {
  const layout = parseLayout(type);
  const metadata = new Map(type === 'json' || type === 'decimal' ? [[TYPE_KEY, type]] : []);
  return new arrow.Field(name, ARROW_TYPES[layout.kind](layout), true, metadata);
}

function toData({ length, nullCount, validity, values, offsets, child }: Vector, type: arrow.DataType): arrow.Data {
  const parts = {
    type,
    length,
    nullCount,
    nullBitmap: validity,
    data: values,
    valueOffsets: offsets,
    child: child && toData(child, type.children[0]!.type as arrow.DataType),
  };
  return arrow.makeData(parts);
}
