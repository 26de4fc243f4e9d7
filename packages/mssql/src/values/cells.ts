// Each type's bytes, as MS-TDS 2.2.5.5 lays them out.
import {
  decimalText,
  fitsPrecision,
  textReader,
  VectorBuilder,
  writeBigDecimal,
  writeDecimal,
  type DescribedColumn,
} from '@querybasket/core/dialect-kit';
import { codePageSetter, unicodeSetter } from './characters.js';
import { timeSetter } from './times.js';
import { toColumn, parseNative } from './types.js';
import { variantContent } from './variant.js';

export type CellSetter = (row: number, bytes: Buffer, start: number, end: number) => void;

/** Up to this many bytes, a magnitude is a safe integer. */
const SAFE_BYTES = 6;

export function cellSetter(vector: VectorBuilder, column: DescribedColumn, codePage: string | undefined): CellSetter {
  const { base, sizes } = parseNative(column.native);
  switch (base) {
    case 'bit':
      return (row, bytes, start) => void (vector.bytes[row] = bytes[start] ? 1 : 0);
    case 'tinyint':
      return (row, bytes, start) => void (vector.int16[row] = bytes[start]!);
    case 'smallint':
      return (row, bytes, start) => void (vector.int16[row] = bytes.readInt16LE(start));
    case 'int':
    case 'real':
      return (row, bytes, start) => void (vector.int32[row] = bytes.readInt32LE(start));
    case 'bigint':
    case 'float':
      return (row, bytes, start) => {
        vector.int32[row * 2] = bytes.readInt32LE(start);
        vector.int32[row * 2 + 1] = bytes.readInt32LE(start + 4);
      };
    case 'decimal':
      return decimalSetter(vector);
    case 'smallmoney':
      return (row, bytes, start) => writeDecimal(vector.int32, row, bytes.readInt32LE(start));
    case 'money':
      // The high word comes first.
      return (row, bytes, start) => {
        const high = bytes.readInt32LE(start);
        vector.int32[row * 4] = bytes.readInt32LE(start + 4);
        vector.int32[row * 4 + 1] = high;
        vector.int32[row * 4 + 2] = vector.int32[row * 4 + 3] = high >> 31;
      };
    case 'uniqueidentifier':
      return (row, bytes, start, end) => vector.setString(row, guidText(bytes.subarray(start, end)));
    case 'char':
    case 'varchar':
    case 'text':
      return codePageSetter(vector, column.name, codePage);
    case 'nchar':
    case 'nvarchar':
    case 'ntext':
    case 'xml':
      return unicodeSetter(vector, column.name);
    case 'sql_variant':
      return variantSetter(vector, column.name);
    default:
      return (
        timeSetter(vector, base, sizes[0] ?? 0) ?? ((row, bytes, start, end) => vector.setBytes(row, bytes, start, end))
      );
  }
}

/** A sign byte, 1 for positive, and then the magnitude. */
function decimalSetter(vector: VectorBuilder): CellSetter {
  const { precision, scale } = vector.layout;
  const limit = 10 ** precision;
  return (row, bytes, start, end) => {
    let last = end - 1;
    while (last > start + 1 && bytes[last] === 0) last--;
    const small = last - start <= SAFE_BYTES ? bytes.readUIntLE(start + 1, last - start) : Infinity;
    if (small < limit) return writeDecimal(vector.int32, row, bytes[start] ? small : -small);
    let unscaled = 0n;
    for (let at = last; at > start; at--) unscaled = (unscaled << 8n) | BigInt(bytes[at]!);
    if (!bytes[start]) unscaled = -unscaled;
    if (fitsPrecision(unscaled, precision)) writeBigDecimal(vector.int32, row, unscaled);
    else vector.setUnrepresentable(row, decimalText(unscaled, scale));
  };
}

/** The first three groups are little-endian. */
function guidText(guid: Buffer): string {
  const group = (start: number, size: number): string =>
    guid
      .readUIntLE(start, size)
      .toString(16)
      .padStart(size * 2, '0');
  const rest = `${guid.toString('hex', 8, 10)}-${guid.toString('hex', 10)}`;
  return `${group(0, 4)}-${group(4, 2)}-${group(6, 2)}-${rest}`.toUpperCase();
}

/** Each value has a type of its own, and is given as that type's text. */
function variantSetter(vector: VectorBuilder, name: string): CellSetter {
  return (row, bytes, start, end) => {
    const content = variantContent(bytes, start);
    const column = toColumn(name, content.native);
    const one = new VectorBuilder(column.type);
    cellSetter(one, column, content.codePage)(one.claimRow(), bytes, content.start, end);
    vector.setString(row, textReader(one.finish())(0)!);
  };
}
