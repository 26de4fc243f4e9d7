// Arrow's readers take field metadata, which marks json and bare decimals, from an Arrow schema in the footer.
// It is built here from Arrow's Schema.fbs and Message.fbs, because apache-arrow is slow to load in each thread.
import { parseLayout, TYPE_KEY, type Column, type ColumnType } from '@querybasket/core/sink-kit';
import { Builder } from 'flatbuffers';

/** A FlatBuffers table: its fields in order, of which any may be left out. */
type Table = (Field | undefined)[];
type Field = string | { i8: number } | { i16: number } | { i32: number } | { table: Table } | { tables: Table[] };

const TYPE = { int: 2, float: 3, binary: 4, utf8: 5, bool: 6, decimal: 7, date: 8, time: 9, timestamp: 10, list: 12 };
const DAY = { i16: 0 };
const MICROSECOND = { i16: 2 };
const NANOSECOND = { i16: 3 };
const TRUE = { i8: 1 };
const VERSION_5 = { i16: 4 };
const SCHEMA_MESSAGE = { i8: 1 };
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
  const schema = [undefined, { tables: columns.map(({ name, type }) => describeField(name, type)) }];
  const builder = new Builder();
  builder.forceDefaults(true);
  builder.finish(buildTable(builder, [VERSION_5, SCHEMA_MESSAGE, { table: schema }]));
  const content = builder.asUint8Array();
  const message = Buffer.alloc(8 + Math.ceil(content.length / 8) * 8);
  message.writeInt32LE(CONTINUATION);
  message.writeInt32LE(message.length - 8, 4);
  message.set(content, 8);
  return message;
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
    if (typeof field === 'string' || 'table' in field || 'tables' in field)
      builder.addFieldOffset(slot, offsets[slot]!, 0);
    else if ('i8' in field) builder.addFieldInt8(slot, field.i8, 0);
    else if ('i16' in field) builder.addFieldInt16(slot, field.i16, 0);
    else builder.addFieldInt32(slot, field.i32, 0);
  });
  return builder.endObject();
}

/** 0 for a number, which lies in the table itself. */
function buildTarget(builder: Builder, field: Field): number {
  if (typeof field === 'string') return builder.createString(field);
  if ('table' in field) return buildTable(builder, field.table);
  if (!('tables' in field)) return 0;
  const offsets = field.tables.map((table) => buildTable(builder, table));
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.reverse()) builder.addOffset(offset);
  return builder.endVector();
}
