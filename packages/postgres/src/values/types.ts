import { decimalType, type ColumnType, type ScalarType } from '@querybasket/core/dialect-kit';

/** How a value is laid out in the binary format. Each has a decoder in cells.ts. */
export type Encoding =
  | Extract<ScalarType, 'bool' | 'int16' | 'int32' | 'int64' | 'float32' | 'float64' | 'text' | 'bytes'>
  | Extract<ScalarType, 'date' | 'time' | 'timestamp' | 'timestamptz'>
  | 'oid'
  | 'numeric'
  | 'jsonb'
  | 'uuid';

export interface PgType {
  /** As SQL names it, with no modifier. */
  name: string;
  /** Of the value, or of an array's elements. */
  scalar: ScalarType;
  /** Undefined where the value travels as the server's text. */
  encoding?: Encoding;
  /** For an array: what its text puts between elements. */
  delimiter?: string;
  isEnum?: boolean;
}

/** The types that are decoded from binary: name, oid, the oid of its array, column type and encoding. */
const DECODED: readonly (readonly [string, number, number, ScalarType, Encoding])[] = [
  ['bool', 16, 1000, 'bool', 'bool'],
  ['bytea', 17, 1001, 'bytes', 'bytes'],
  ['name', 19, 1003, 'text', 'text'],
  ['int8', 20, 1016, 'int64', 'int64'],
  ['int2', 21, 1005, 'int16', 'int16'],
  ['int4', 23, 1007, 'int32', 'int32'],
  ['text', 25, 1009, 'text', 'text'],
  ['oid', 26, 1028, 'int64', 'oid'],
  ['json', 114, 199, 'json', 'text'],
  ['float4', 700, 1021, 'float32', 'float32'],
  ['float8', 701, 1022, 'float64', 'float64'],
  ['bpchar', 1042, 1014, 'text', 'text'],
  ['varchar', 1043, 1015, 'text', 'text'],
  ['date', 1082, 1182, 'date', 'date'],
  ['time', 1083, 1183, 'time', 'time'],
  ['timestamp', 1114, 1115, 'timestamp', 'timestamp'],
  ['timestamptz', 1184, 1185, 'timestamptz', 'timestamptz'],
  ['numeric', 1700, 1231, 'decimal', 'numeric'],
  ['uuid', 2950, 2951, 'text', 'uuid'],
  ['jsonb', 3802, 3807, 'json', 'jsonb'],
];

export const BUILT_IN_TYPES: ReadonlyMap<number, PgType> = new Map(
  DECODED.flatMap(([name, oid, arrayOid, scalar, encoding]): [number, PgType][] => [
    [oid, { name, scalar, encoding }],
    [arrayOid, { name, scalar, encoding, delimiter: ',' }],
  ]),
);

const ENUM_PREFIX = 'enum ';
/** The modifiers of numeric and character types count their own header. */
const MODIFIER_HEADER = 4;

/** Such as `numeric(15,2)`, `int4[]`, `interval` or `enum public.hue`. */
export function formatNativeType({ name, delimiter, isEnum }: PgType, modifier = -1): string {
  return `${isEnum ? ENUM_PREFIX : ''}${name}${modifierText(name, modifier)}${delimiter ? '[]' : ''}`;
}

export function toColumnType({ name, scalar, delimiter }: PgType, modifier: number): ColumnType {
  const type =
    name === 'numeric' && modifier >= MODIFIER_HEADER ? decimalType(...unpackNumericModifier(modifier)) : scalar;
  return delimiter ? `list<${type}>` : type;
}

export function withoutModifier(native: string): string {
  return native.replace(/\([\d,-]+\)(?=(\[\])?$)/, '');
}

export function isDecodedScalar(native: string): boolean {
  return DECODED.some(([name]) => name === native);
}

export function isEnum(native: string): boolean {
  return native.startsWith(ENUM_PREFIX);
}

/** The type as CAST and CREATE TABLE take it. */
export function toSqlType(native: string): string {
  return isEnum(native) ? native.slice(ENUM_PREFIX.length) : native;
}

/** The type that holds a column type's values. */
export function chooseSqlType(type: ColumnType): string {
  if (type.startsWith('list<')) return `${chooseSqlType(type.slice('list<'.length, -1) as ScalarType)}[]`;
  if (type.startsWith('decimal(')) return type.replace('decimal', 'numeric');
  if (type === 'uint64') return 'numeric(20,0)';
  return type === 'text' ? type : DECODED.find(([, , , scalar]) => scalar === type.replace('_ns', ''))![0];
}

function modifierText(name: string, modifier: number): string {
  if (modifier < 0) return '';
  if (name === 'numeric') return `(${unpackNumericModifier(modifier).join(',')})`;
  if (name === 'varchar' || name === 'bpchar') return `(${modifier - MODIFIER_HEADER})`;
  return /^time(stamp)?(tz)?$/.test(name) ? `(${modifier})` : '';
}

/** Since version 15 the scale is 11 bits with a sign. */
function unpackNumericModifier(modifier: number): [precision: number, scale: number] {
  const packed = modifier - MODIFIER_HEADER;
  return [packed >>> 16, (packed << 21) >> 21];
}
