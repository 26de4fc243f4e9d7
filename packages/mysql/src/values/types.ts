import {
  decimalType,
  parseLayout,
  unsupported,
  type ColumnType,
  type SourceColumn,
} from '@querybasket/core/dialect-kit';
import { BINARY_CHARSET, FLAG, TYPE, type Field } from '../protocol/packets.js';

type Kind = Omit<SourceColumn, 'name'>;

/** The name, the type, and the type when unsigned. */
const INTEGERS: Record<number, [string, ColumnType, ColumnType]> = {
  [TYPE.tiny]: ['tinyint', 'int16', 'int16'],
  [TYPE.short]: ['smallint', 'int16', 'int32'],
  [TYPE.int24]: ['mediumint', 'int32', 'int32'],
  [TYPE.long]: ['int', 'int32', 'int64'],
  [TYPE.longlong]: ['bigint', 'int64', 'uint64'],
};

const PLAIN: Record<number, Kind> = {
  [TYPE.float]: { native: 'float', type: 'float32' },
  [TYPE.double]: { native: 'double', type: 'float64' },
  [TYPE.null]: { native: 'null', type: 'text' },
  [TYPE.date]: { native: 'date', type: 'date' },
  [TYPE.newDate]: { native: 'date', type: 'date' },
  [TYPE.year]: { native: 'year', type: 'int16' },
  [TYPE.json]: { native: 'json', type: 'json' },
  [TYPE.vector]: { native: 'vector', type: 'bytes' },
  [TYPE.geometry]: { native: 'geometry', type: 'bytes' },
};

const TIMES: Record<number, [string, ColumnType]> = {
  [TYPE.time]: ['time', 'time'],
  [TYPE.datetime]: ['datetime', 'timestamp'],
  [TYPE.timestamp]: ['timestamp', 'timestamptz'],
};

/** `characterBytes` is the most that a character takes in the character set that the field is described in. */
export function toColumn(field: Field, characterBytes = 4): SourceColumn {
  return { name: field.name, ...classifyField(field, characterBytes) };
}

function classifyField(field: Field, characterBytes: number): Kind {
  const { type, length, decimals, flags, extendedType } = field;
  const unsigned = (flags & FLAG.unsigned) !== 0;
  const integer = INTEGERS[type];
  if (integer) return { native: integer[0] + (unsigned ? ' unsigned' : ''), type: integer[unsigned ? 2 : 1] };
  const time = TIMES[type];
  if (time) return { native: `${time[0]}(${Math.min(decimals, 6)})`, type: time[1] };
  if (type === TYPE.bit) return { native: `bit(${length})`, type: length === 1 ? 'bool' : 'uint64' };
  if (type === TYPE.decimal) {
    // The length counts a point and a sign.
    const precision = Math.max(length - Number(decimals > 0) - Number(!unsigned), decimals, 1);
    return { native: `decimal(${precision},${decimals})`, type: decimalType(precision, decimals) };
  }
  if (PLAIN[type]) return PLAIN[type];
  if (extendedType === 'json') return PLAIN[TYPE.json]!;

  const binary = field.charset === BINARY_CHARSET;
  const sized = `${type === TYPE.string ? '' : 'var'}${binary ? `binary(${length})` : `char(${Math.ceil(length / characterBytes)})`}`;
  const listed = flags & FLAG.enum ? 'enum' : flags & FLAG.set ? 'set' : undefined;
  const long = type < TYPE.varString && type > TYPE.decimal ? (binary ? 'blob' : 'text') : undefined;
  return { native: extendedType ?? listed ?? long ?? sized, type: binary ? 'bytes' : 'text' };
}

const SQL_TYPES: Partial<Record<ColumnType, string>> = {
  bool: 'boolean',
  int16: 'smallint',
  int32: 'int',
  int64: 'bigint',
  uint64: 'bigint unsigned',
  float32: 'float',
  float64: 'double',
  decimal: 'decimal(65,30)',
  // MySQL's own JSON would rewrite the text.
  json: 'longtext',
  text: 'longtext',
  bytes: 'longblob',
  date: 'date',
  time: 'time(6)',
  timestamp: 'datetime(6)',
  timestamptz: 'timestamp(6)',
};

/** The type of a new column that holds such values. */
export function chooseSqlType(type: ColumnType): string {
  if (parseLayout(type).kind === 'list') {
    throw unsupported(`The server has no type for ${type}.`, 'Convert the column to json or text.');
  }
  return SQL_TYPES[type.replace(/_ns$/, '') as ColumnType] ?? type;
}
