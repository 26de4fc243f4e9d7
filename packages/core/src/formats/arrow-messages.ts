// The metadata of Arrow's IPC format, from its Schema.fbs, Message.fbs and File.fbs. apache-arrow is slow to load.
import { Builder } from 'flatbuffers';
import type { Column, ColumnType } from '../contracts/values.js';
import { TYPE_KEY } from '../values/columnar.js';
import { parseLayout } from '../values/types.js';

/** A FlatBuffers table: its fields in order, of which any may be left out. */
type Table = (Field | undefined)[];
type Field = Scalar | string | { table: Table } | { tables: Table[] } | { structs: Structs };
type Scalar = { i8: number } | { i16: number } | { i32: number } | { i64: number };
/** Each member takes 64 bits. */
type Structs = readonly number[][];

const TYPE = { int: 2, float: 3, binary: 4, utf8: 5, bool: 6, decimal: 7, date: 8, time: 9, timestamp: 10, list: 12 };
const DAY = { i16: 0 };
const MICROSECOND = { i16: 2 };
const NANOSECOND = { i16: 3 };
const TRUE = { i8: 1 };
const VERSION_5 = { i16: 4 };
const SCHEMA_MESSAGE = { i8: 1 };
const BATCH_MESSAGE = { i8: 3 };
const CONTINUATION = -1;

const TYPES: Record<string, [id: number, ...Table]> = {
  bool: [TYPE.bool],
  int16: [TYPE.int, { i32: 16 }, TRUE],
  int32: [TYPE.int, { i32: 32 }, TRUE],
  int64: [TYPE.int, { i32: 64 }, TRUE],
  uint64: [TYPE.int, { i32: 64 }],
  float32: [TYPE.float, { i16: 1 }],
  float64: [TYPE.float, { i16: 2 }],
  decimal: [TYPE.utf8],
  text: [TYPE.utf8],
  json: [TYPE.utf8],
  bytes: [TYPE.binary],
  date: [TYPE.date, DAY],
  time: [TYPE.time, MICROSECOND, { i32: 64 }],
  time_ns: [TYPE.time, NANOSECOND, { i32: 64 }],
  timestamp: [TYPE.timestamp, MICROSECOND],
  timestamp_ns: [TYPE.timestamp, NANOSECOND],
  timestamptz: [TYPE.timestamp, MICROSECOND, 'UTC'],
  timestamptz_ns: [TYPE.timestamp, NANOSECOND, 'UTC'],
  list: [TYPE.list],
};

/** As a message of Arrow's IPC format. */
export function encodeArrowSchema(columns: readonly Column[]): Buffer {
  return encodeMessage([VERSION_5, SCHEMA_MESSAGE, describeSchema(columns)]);
}

/** `nodes` are each vector's length and count of NULLs. `spans` are each buffer's start in the body, and its length. */
export function encodeBatchHeader(rowCount: number, nodes: Structs, spans: Structs, bodyBytes: number): Buffer {
  const table = [{ i64: rowCount }, { structs: nodes }, { structs: spans }];
  return encodeMessage([VERSION_5, BATCH_MESSAGE, { table }, { i64: bodyBytes }]);
}

/** What follows the last batch. `blocks` are each batch's start in the file, and the lengths of its header and body. */
export function encodeFooter(columns: readonly Column[], blocks: Structs): Buffer {
  const dictionaries = { structs: [] };
  const footer = encodeTable([VERSION_5, describeSchema(columns), dictionaries, { structs: blocks }]);
  return Buffer.concat([encodeWords(CONTINUATION, 0), footer, encodeWords(footer.length)]);
}

export function padTo8(length: number): number {
  return Math.ceil(length / 8) * 8;
}

function encodeMessage(message: Table): Buffer {
  const content = encodeTable(message);
  const length = padTo8(content.length);
  return Buffer.concat([encodeWords(CONTINUATION, length), content], 8 + length);
}

function encodeWords(...words: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(words).buffer);
}

function encodeTable(table: Table): Uint8Array {
  const builder = new Builder();
  builder.forceDefaults(true);
  builder.finish(buildTable(builder, table));
  return builder.asUint8Array();
}

function describeSchema(columns: readonly Column[]): Field {
  return { table: [undefined, { tables: columns.map(({ name, type }) => describeField(name, type)) }] };
}

function describeField(name: string, type: ColumnType): Table {
  const { kind, precision, scale, element } = parseLayout(type);
  const [id, ...parameters] = TYPES[kind] ?? [TYPE.decimal, { i32: precision }, { i32: scale }, { i32: 128 }];
  const children = { tables: element ? [describeField('item', element)] : [] };
  const metadata = type === 'json' || type === 'decimal' ? { tables: [[TYPE_KEY, type]] } : undefined;
  const nullable = TRUE;
  const dictionary = undefined;
  return [name, nullable, { i8: id }, { table: parameters }, dictionary, children, metadata];
}

function buildTable(builder: Builder, fields: Table): number {
  // What a table points to must be built before it.
  const offsets = fields.map((field) => (field === undefined ? 0 : buildTarget(builder, field)));
  builder.startObject(fields.length);
  fields.forEach((field, slot) => {
    if (field === undefined) return;
    if (typeof field === 'string' || 'table' in field || 'tables' in field || 'structs' in field)
      builder.addFieldOffset(slot, offsets[slot]!, 0);
    else if ('i8' in field) builder.addFieldInt8(slot, field.i8, 0);
    else if ('i16' in field) builder.addFieldInt16(slot, field.i16, 0);
    else if ('i32' in field) builder.addFieldInt32(slot, field.i32, 0);
    else builder.addFieldInt64(slot, BigInt(field.i64), 0n);
  });
  return builder.endObject();
}

/** 0 for a number, which lies in the table itself. */
function buildTarget(builder: Builder, field: Field): number {
  if (typeof field === 'string') return builder.createString(field);
  if ('table' in field) return buildTable(builder, field.table);
  if ('structs' in field) {
    const members = field.structs.flat();
    builder.startVector(8, members.length, 8);
    for (const member of members.reverse()) {
      builder.writeInt32(Math.floor(member / 2 ** 32));
      builder.writeInt32(member | 0);
    }
    builder.writeInt32(field.structs.length);
    return builder.offset();
  }
  if (!('tables' in field)) return 0;
  const offsets = field.tables.map((table) => buildTable(builder, table));
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.reverse()) builder.addOffset(offset);
  return builder.endVector();
}
