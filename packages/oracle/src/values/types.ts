import {
  decimalType,
  parseLayout,
  unsupported,
  type DescribedColumn,
  type NewColumn,
  type ScalarType,
} from '@querybasket/core/dialect-kit';
import { GREGORIAN } from '../sql/parameters.js';
import type { Server } from '../connect/server.js';

/** The scale that the server reports for FLOAT, and for a NUMBER with no precision. */
const FLOATING_SCALE = -127;
const INT32_DIGITS = 9;
const INT64_DIGITS = 18;
const MICROSECOND_DIGITS = 6;

/** What is used of the driver's description of a column. */
export interface Field {
  name: string;
  /** Before the driver makes repeated names unique. */
  dbColumnName?: string;
  dbType?: { name: string; columnTypeName: string };
  precision?: number;
  scale?: number;
  byteSize?: number;
  /** Text or bytes under an IS JSON constraint. */
  isJson?: boolean;
  isOson?: boolean;
}

const PLAIN_TYPES: Readonly<Record<string, ScalarType>> = {
  BINARY_FLOAT: 'float32',
  BINARY_DOUBLE: 'float64',
  BOOLEAN: 'bool',
  DATE: 'timestamp',
  RAW: 'bytes',
  'LONG RAW': 'bytes',
  BLOB: 'bytes',
  JSON: 'json',
};

const UNREADABLE = ['OBJECT', 'CURSOR', 'BFILE'];

export const isNumber = (native: string): boolean => /^(NUMBER|FLOAT)/.test(native);
export const isText = (native: string): boolean => /^N?(CHAR\(|VARCHAR2)/.test(native);
export const isTime = (native: string): boolean => /^(DATE|TIMESTAMP)/.test(native);
export const isZoned = (native: string): boolean => native.endsWith('TIME ZONE');

export function toColumn(field: Field, { binarySort, columnCollations }: Server): DescribedColumn {
  const label = field.dbColumnName ?? field.name;
  // An expression is labelled with its own text, which may not be a possible name.
  const column: DescribedColumn = { name: label.includes('"') ? '' : label, ...classifyField(field) };
  if (!isText(column.native)) return column;
  const equality = !binarySort || columnCollations ? 'loose' : column.native.endsWith(')') ? 'padded' : 'exact';
  return { ...column, collation: { name: equality === 'loose' ? 'USING_NLS_COMP' : 'BINARY', equality } };
}

function classifyField({ name, dbType, precision = 0, scale = 0, byteSize }: Field): {
  type: ScalarType;
  native: string;
} {
  const native = dbType!.columnTypeName;
  if (UNREADABLE.includes(native)) {
    throw unsupported(
      `Column "${name}" is of the kind ${native}, which cannot be read.`,
      'Select its attributes, or convert it in the query to text, a CLOB or a BLOB.',
    );
  }
  if (native === 'NUMBER') return numberType(precision, scale);
  if (native.startsWith('TIMESTAMP')) {
    const type = `timestamp${isZoned(native) ? 'tz' : ''}${precision > MICROSECOND_DIGITS ? '_ns' : ''}` as const;
    return { type, native: native.replace('TIMESTAMP', `TIMESTAMP(${precision})`) };
  }
  return { type: PLAIN_TYPES[native] ?? 'text', native: /^N?CHAR$/.test(native) ? `${native}(${byteSize})` : native };
}

function numberType(precision: number, scale: number): { type: ScalarType; native: string } {
  if (precision === 0) return { type: 'decimal', native: 'NUMBER' };
  if (scale === FLOATING_SCALE) return { type: 'decimal', native: `FLOAT(${precision})` };
  const native = `NUMBER(${precision},${scale})`;
  if (scale > 0) return { type: decimalType(Math.max(precision, scale), scale), native };
  const digits = precision - scale;
  return { type: digits <= INT32_DIGITS ? 'int32' : digits <= INT64_DIGITS ? 'int64' : decimalType(digits, 0), native };
}

/** SQL for all the digits of a time under any NLS setting, as in `2031-02-03T04:05:06.700000000Z`. */
export function timeAsText(expression: string, native: string): string {
  const zoned = isZoned(native);
  const format = `SYYYY-MM-DD"T"HH24:MI:SS${native === 'DATE' ? '' : '.FF9'}${zoned ? '"Z"' : ''}`;
  return `LTRIM(TO_CHAR(${zoned ? `SYS_EXTRACT_UTC(${expression})` : expression}, '${format}', ${GREGORIAN}))`;
}

const NEW_TYPES: Readonly<Record<string, string>> = {
  int16: 'NUMBER(5)',
  int32: 'NUMBER(10)',
  int64: 'NUMBER(19)',
  uint64: 'NUMBER(20)',
  float32: 'BINARY_FLOAT',
  float64: 'BINARY_DOUBLE',
  decimal: 'NUMBER',
  date: 'DATE',
  time: 'VARCHAR2(18)',
  time_ns: 'VARCHAR2(18)',
  timestamp: 'TIMESTAMP(6)',
  timestamp_ns: 'TIMESTAMP(9)',
  timestamptz: 'TIMESTAMP(6) WITH TIME ZONE',
  timestamptz_ns: 'TIMESTAMP(9) WITH TIME ZONE',
};

const WIDEST: Readonly<Record<string, string>> = {
  VARCHAR2: 'VARCHAR2(4000)',
  NVARCHAR2: 'NVARCHAR2(2000)',
  RAW: 'RAW(2000)',
};

/** The type of a new column. Text is not a CLOB, which can be neither compared nor grouped. */
export function chooseSqlType({ name, type, like, key }: NewColumn, { unicode, hasBoolean }: Server): string {
  if (like && Object.hasOwn(WIDEST, like.native)) return WIDEST[like.native]!;
  if (like && /^(N?CHAR|NUMBER|FLOAT|DATE|TIMESTAMP)/.test(like.native)) return like.native;
  if (like?.native.endsWith('LOB') && !key) return like.native;
  const { kind, precision, scale } = parseLayout(type);
  if (kind === 'list') {
    throw unsupported(
      `Column "${name}" is a list, which an Oracle table cannot hold.`,
      'Convert it to JSON text first.',
    );
  }
  if (kind === 'decimal128') return `NUMBER(${precision},${scale})`;
  if (kind === 'bool') return hasBoolean ? 'BOOLEAN' : 'NUMBER(1)';
  if (kind === 'bytes') return key ? WIDEST.RAW! : 'BLOB';
  if (kind === 'json' && !key) return unicode ? 'CLOB' : 'NCLOB';
  return NEW_TYPES[kind] ?? WIDEST[unicode ? 'VARCHAR2' : 'NVARCHAR2']!;
}
