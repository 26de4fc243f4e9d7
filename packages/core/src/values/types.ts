import type { ColumnType, ScalarType } from '../contracts/values.js';

/** Bytes a value in a builder. 0 is variable. */
const WIDTHS = {
  bool: 1,
  int16: 2,
  int32: 4,
  int64: 8,
  uint64: 8,
  float32: 4,
  float64: 8,
  decimal: 0,
  text: 0,
  json: 0,
  bytes: 0,
  date: 4,
  time: 8,
  time_ns: 8,
  timestamp: 8,
  timestamp_ns: 8,
  timestamptz: 8,
  timestamptz_ns: 8,
} as const;

const MAX_DECIMAL_PRECISION = 38;
const DECIMAL = /^decimal\(([1-9]\d?),(0|[1-9]\d?)\)$/;
const LIST = /^list<([^<>]+)>$/;

export const TYPE_NAMES = `${Object.keys(WIDTHS).join(', ')}, decimal(P,S) or list<TYPE>`;

export interface Layout {
  kind: keyof typeof WIDTHS | 'decimal128' | 'list';
  width: number;
  precision: number;
  scale: number;
  element: ScalarType | undefined;
}

export function parseLayout(type: ColumnType): Layout {
  const element = LIST.exec(type)?.[1] as ScalarType | undefined;
  if (element) return { kind: 'list', width: 0, precision: 0, scale: 0, element };
  const digits = DECIMAL.exec(type);
  if (digits) return { kind: 'decimal128', width: 16, precision: Number(digits[1]), scale: Number(digits[2]), element };
  const kind = type as keyof typeof WIDTHS;
  return { kind, width: WIDTHS[kind], precision: 0, scale: 0, element };
}

/** The type for an engine's decimal: fixed where Arrow has one, else text. */
export function decimalType(precision: number, scale: number): ScalarType {
  const fits = precision >= 1 && precision <= MAX_DECIMAL_PRECISION && scale >= 0 && scale <= precision;
  return fits ? `decimal(${precision},${scale})` : 'decimal';
}

export function isScalarType(text: unknown): text is ScalarType {
  if (typeof text !== 'string') return false;
  const digits = DECIMAL.exec(text);
  return digits ? decimalType(Number(digits[1]), Number(digits[2])) === text : Object.hasOwn(WIDTHS, text);
}

export function isColumnType(text: unknown): text is ColumnType {
  return typeof text === 'string' && isScalarType(LIST.exec(text)?.[1] ?? text);
}
