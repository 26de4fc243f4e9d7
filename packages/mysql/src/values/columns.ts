import {
  textSetter,
  writeInt64,
  type ColumnDecoder,
  type ColumnType,
  type RowGroup,
  type VectorBuilder,
} from '@querybasket/core/dialect-kit';
import { setBits, setDate, setDateTime, setShortDecimal, setTime } from './cells.js';
import { malformedReply } from '../errors.js';
import { FLAG, TYPE, type Field } from '../protocol/packets.js';

/** Where a column's bit is in each row's bitmap of NULLs. */
interface NullBit {
  byte: number;
  mask: number;
}

type Loop = (builder: VectorBuilder, group: RowGroup, bit: NullBit) => void;
type CellSetter = (builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number) => void;

/** The width of a value that opens with its length. */
const COUNTED = 0;

/** `zoneOffset` is taken from each TIMESTAMP. */
export function columnDecoder(field: Field, type: ColumnType, position: number, zoneOffset: number): ColumnDecoder {
  // After a zero byte comes the bitmap, whose first two bits are unused.
  const bit = { byte: 1 + ((position + 2) >> 3), mask: 1 << ((position + 2) & 7) };
  const loop = chooseLoop(field, type, zoneOffset);
  return (builder, group) => loop(builder, group, bit);
}

/** The commonest types have loops of their own, because V8 does not inline a setter that varies. */
function chooseLoop({ type, flags }: Field, columnType: ColumnType, zoneOffset: number): Loop {
  const unsigned = (flags & FLAG.unsigned) !== 0;
  switch (type) {
    case TYPE.tiny:
      return cellByCell(
        1,
        (builder, row, bytes, at) => (builder.int16[row] = unsigned ? bytes[at]! : bytes.readInt8(at)),
      );
    case TYPE.short:
    case TYPE.year:
      return cellByCell(2, (builder, row, bytes, at) => {
        (unsigned && type === TYPE.short ? builder.int32 : builder.int16)[row] = bytes.readUInt16LE(at);
      });
    case TYPE.long:
      return unsigned
        ? cellByCell(4, ({ int32 }, row, bytes, at) => writeInt64(int32, row, bytes.readUInt32LE(at)))
        : decodeWord;
    case TYPE.int24:
    case TYPE.float:
      return decodeWord;
    case TYPE.longlong:
    case TYPE.double:
      return decodeWords;
    case TYPE.decimal:
      return columnType === 'decimal' ? cellByCell(COUNTED, setNumeral) : decodeDecimal;
    case TYPE.date:
    case TYPE.newDate:
      return decodeDate;
    case TYPE.datetime:
    case TYPE.timestamp: {
      const offset = type === TYPE.timestamp ? zoneOffset : 0;
      return cellByCell(COUNTED, (builder, row, bytes, at, end) => setDateTime(builder, row, bytes, at, end, offset));
    }
    case TYPE.time:
      return cellByCell(COUNTED, setTime);
    case TYPE.bit:
      return cellByCell(COUNTED, setBits);
    default:
      return decodeBytes;
  }
}

/** Steps over a row's cell, and gives where its value starts. A NULL is set here, and gives 0. */
function nextValue(builder: VectorBuilder, group: RowGroup, row: number, bit: NullBit, width: number): number {
  const { bytes, cursors } = group;
  if (bytes[group.starts[row]! + bit.byte]! & bit.mask) {
    builder.setNull(group.first + row);
    return 0;
  }
  const at = cursors[row]!;
  if (width !== COUNTED) {
    cursors[row] = at + width;
    return at;
  }
  const length = bytes[at]!;
  if (!(length <= 250)) return nextLongValue(group, row);
  cursors[row] = at + 1 + length;
  return at + 1;
}

function nextLongValue({ bytes, cursors }: RowGroup, row: number): number {
  const at = cursors[row]! + 1;
  const width = bytes[at - 1] === 0xfc ? 2 : bytes[at - 1] === 0xfd ? 3 : 8;
  const end = at + width + bytes.readUIntLE(at, Math.min(width, 6));
  if (end > bytes.length) throw malformedReply();
  cursors[row] = end;
  return at + width;
}

function cellByCell(width: number, set: CellSetter): Loop {
  return (builder, group, bit) => {
    for (let row = 0; row < group.count; row++) {
      const at = nextValue(builder, group, row, bit, width);
      if (at > 0) set(builder, group.first + row, group.bytes, at, group.cursors[row]!);
    }
  };
}

const numeralSetters = new WeakMap<VectorBuilder, ReturnType<typeof textSetter>>();

function setNumeral(builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number): void {
  if (!numeralSetters.has(builder)) numeralSetters.set(builder, textSetter(builder));
  numeralSetters.get(builder)!(row, bytes, at, end);
}

function decodeWord(builder: VectorBuilder, group: RowGroup, bit: NullBit): void {
  const { view, count, first } = group;
  const { int32 } = builder;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, group, row, bit, 4);
    if (at > 0) int32[first + row] = view.getInt32(at, true);
  }
}

function decodeWords(builder: VectorBuilder, group: RowGroup, bit: NullBit): void {
  const { view, count, first } = group;
  const { int32 } = builder;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, group, row, bit, 8);
    if (at === 0) continue;
    int32[2 * (first + row)] = view.getInt32(at, true);
    int32[2 * (first + row) + 1] = view.getInt32(at + 4, true);
  }
}

function decodeDecimal(builder: VectorBuilder, group: RowGroup, bit: NullBit): void {
  const { bytes, cursors, count, first } = group;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, group, row, bit, COUNTED);
    if (at > 0 && !setShortDecimal(builder, first + row, bytes, at, cursors[row]!)) {
      setNumeral(builder, first + row, bytes, at, cursors[row]!);
    }
  }
}

function decodeDate(builder: VectorBuilder, group: RowGroup, bit: NullBit): void {
  const { bytes, cursors, count, first } = group;
  for (let row = 0; row < count; row++) {
    const at = nextValue(builder, group, row, bit, COUNTED);
    if (at > 0) setDate(builder, first + row, bytes, at, cursors[row]!);
  }
}

function decodeBytes(builder: VectorBuilder, group: RowGroup, bit: NullBit): void {
  const { bytes, cursors, marks, count, first } = group;
  for (let row = 0; row < count; row++) marks[row] = nextValue(builder, group, row, bit, COUNTED) || cursors[row]!;
  builder.setSpans(first, count, bytes, marks, cursors);
}
