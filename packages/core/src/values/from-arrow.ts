import { DataType, DateUnit, Precision, TimeUnit, Type, Vector as ArrowVector } from 'apache-arrow';
import type { Data, Decimal, Field, Int, RecordBatch } from 'apache-arrow';
import type { Batch, Column, ColumnType, ScalarType, Value } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { VectorBuilder } from './builder.js';
import { SECONDS_A_DAY } from './calendar.js';
import { TYPE_KEY } from './columnar.js';
import { decimalText } from './number-text.js';
import { timestampText } from './printers.js';
import { setText, setValue } from './setters.js';
import { decimalType } from './types.js';
import { viewValues } from './vector.js';
import { readBigInt, ticksPerSecond, writeTicks } from './words.js';

/** Sets `row` of a builder from `index` of some Arrow data. */
type Copier = (row: number, index: number) => void;

const TEXT_TYPES = [Type.Null, Type.Utf8, Type.LargeUtf8, Type.Utf8View];
const BYTES_TYPES = [Type.Binary, Type.LargeBinary, Type.FixedSizeBinary, Type.BinaryView];
const LIST_TYPES = [Type.List, Type.LargeList, Type.FixedSizeList];

/** Copies any tool's Arrow data into the narrowest column types that hold it exactly. */
export function fromRecordBatch({ schema, data, numRows }: RecordBatch): { columns: Column[]; batch: Batch } {
  const columns = schema.fields.map((field: Field<DataType>) => ({ name: field.name, type: toColumnType(field) }));
  const vectors = columns.map(({ type }, column) => {
    const builder = new VectorBuilder(type);
    builder.reserveRows(numRows);
    if (numRows > 0) {
      const copy = createCopier(data.children[column]!, builder);
      for (let row = 0; row < numRows; row++) copy(row, row);
    }
    return builder.finish(numRows);
  });
  return { columns, batch: { rowCount: numRows, vectors } };
}

function toColumnType(field: Field<DataType>): ColumnType {
  const isList = LIST_TYPES.includes(field.type.typeId);
  const { type, metadata } = isList ? (field.type.children[0] as Field<DataType>) : field;
  const scalar = toScalarType(type, metadata);
  if (scalar) return isList ? `list<${scalar}>` : scalar;
  throw new QueryBasketError(
    'UNSUPPORTED',
    `Column ${JSON.stringify(field.name)} has an Arrow type that querybasket cannot read (${Type[type.typeId]}).`,
    { remedy: 'Leave that column out of the input, or write it as text.' },
  );
}

function toScalarType(type: DataType, metadata: Map<string, string>): ScalarType | undefined {
  if (DataType.isDictionary(type)) return toScalarType(type.dictionary as DataType, metadata);
  if (TEXT_TYPES.includes(type.typeId)) {
    const marked = metadata.get('ARROW:extension:name') === 'arrow.json' ? 'json' : metadata.get(TYPE_KEY);
    return marked === 'json' || marked === 'decimal' ? marked : 'text';
  }
  if (BYTES_TYPES.includes(type.typeId)) return 'bytes';
  if (DataType.isBool(type)) return 'bool';
  if (DataType.isInt(type)) return toIntegerType(type);
  if (DataType.isFloat(type)) return type.precision === Precision.DOUBLE ? 'float64' : 'float32';
  if (DataType.isDecimal(type)) return decimalType(type.precision, type.scale);
  if (DataType.isDate(type)) return 'date';
  if (DataType.isTime(type)) return type.unit === TimeUnit.NANOSECOND ? 'time_ns' : 'time';
  if (!DataType.isTimestamp(type)) return undefined;
  return `timestamp${type.timezone ? 'tz' : ''}${type.unit === TimeUnit.NANOSECOND ? '_ns' : ''}`;
}

function toIntegerType({ bitWidth, isSigned }: Int): ScalarType {
  const bits = isSigned ? bitWidth : bitWidth + 1;
  return bits <= 16 ? 'int16' : bits <= 32 ? 'int32' : bits <= 64 ? 'int64' : 'uint64';
}

function createCopier(data: Data, builder: VectorBuilder): Copier {
  if (data.typeId === Type.Null) return (row) => builder.setNull(row);
  const copy = presentCopier(data, builder);
  if (data.nullCount === 0) return copy;
  return (row, index) => (data.getValid(index) ? copy(row, index) : builder.setNull(row));
}

function presentCopier(data: Data, builder: VectorBuilder): Copier {
  const { type } = data;
  const values = data.values as ArrayLike<number | bigint> & Uint8Array;
  const offsets = data.valueOffsets as ArrayLike<number | bigint> | undefined;
  const findStart = (index: number): number => (offsets ? Number(offsets[index]) : index * data.stride);
  if (DataType.isDictionary(type)) return dictionaryCopier(data, builder);
  if (DataType.isDecimal(type)) return decimalCopier(viewValues({ values }, Int32Array), type, builder);
  if (DataType.isTime(type) || DataType.isTimestamp(type)) return ticksCopier(values, 1000 ** type.unit, builder);
  if (DataType.isDate(type)) {
    if (type.unit === DateUnit.MILLISECOND) return ticksCopier(values, 1000, builder);
    return (row, index) => (builder.int32[row] = Number(values[index]));
  }
  const { child } = builder;
  if (child) {
    const copyElement = createCopier(data.children[0]!, child);
    return (row, index) => {
      for (let at = findStart(index); at < findStart(index + 1); at++) copyElement(child.claimRow(), at);
      builder.endList(row);
    };
  }
  if (offsets) return (row, index) => builder.setBytes(row, values, findStart(index), findStart(index + 1));
  if (builder.type === 'int64' || builder.type === 'uint64') {
    return (row, index) => (builder.int64[row] = BigInt(values[index]!));
  }
  if (builder.type === 'int16' || builder.type === 'int32') {
    const view = builder.type;
    return (row, index) => (builder[view][row] = Number(values[index]));
  }
  // Arrow's own accessors are exact for all the rest.
  const vector = new ArrowVector([data]);
  return (row, index) => setValue(builder, row, vector.get(index) as Value);
}

function dictionaryCopier(data: Data, builder: VectorBuilder): Copier {
  const keys = data.values as ArrayLike<number | bigint>;
  const chunks = data.dictionary!.data.map((chunk) => ({
    length: chunk.length,
    copy: createCopier(chunk as Data, builder),
  }));
  return (row, index) => {
    let key = Number(keys[index]);
    let chunk = 0;
    while (key >= chunks[chunk]!.length) key -= chunks[chunk++]!.length;
    chunks[chunk]!.copy(row, key);
  };
}

function decimalCopier(words: Int32Array, { bitWidth, scale }: Decimal, builder: VectorBuilder): Copier {
  if (bitWidth !== 128 || builder.type === 'decimal') {
    return (row, index) => setText(builder, row, decimalText(readBigInt(words, index, bitWidth / 32), scale));
  }
  return (row, index) => {
    for (let word = 0; word < 4; word++) builder.int32[row * 4 + word] = words[index * 4 + word]!;
  };
}

function ticksCopier(values: ArrayLike<number | bigint>, perSecond: number, builder: VectorBuilder): Copier {
  const wanted = ticksPerSecond(builder.type);
  if (wanted === perSecond) return (row, index) => (builder.int64[row] = BigInt(values[index]!));
  const unit = BigInt(perSecond);
  return (row, index) => {
    const value = BigInt(values[index]!);
    const ticks = ((value % unit) + unit) % unit;
    const seconds = Number((value - ticks) / unit);
    const micros = Number(ticks) * (wanted / perSecond);
    // The calendar stops where 32 bits of days do.
    if (Math.abs(seconds) >= SECONDS_A_DAY * 2 ** 31) builder.setUnrepresentable(row, String(value));
    else if (builder.type === 'date' || !writeTicks(builder.int32, row, seconds, micros, wanted)) {
      setText(builder, row, timestampText(seconds, micros, wanted));
    }
  };
}
