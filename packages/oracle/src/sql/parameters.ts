import { parseLayout, type Parameter, type ScalarType } from '@querybasket/core/dialect-kit';
import oracledb, { type DbType } from 'oracledb';
import { valueDoesNotFit } from '../errors.js';

/** NUMBER holds a digit or two more of some values, but promises only these. */
const NUMBER_DIGITS = 38;
const NUMBER_EXPONENTS = { least: -129, most: 126 };
/** Oracle has no years outside these, and moves the days that the change of calendar skipped. */
const HELD_DATE = /^(?!0000|1582-10-(0[5-9]|1[0-4]))\d{4}-/;
export const GREGORIAN = `'NLS_CALENDAR=GREGORIAN'`;

type Family = 'number' | 'float' | 'bytes' | 'date' | 'timestamp' | 'timestamptz' | 'text';
export type BoundValue = string | number | Buffer | null;

/** How the values of one type are bound. */
export interface Binding {
  type: DbType;
  /** SQL that gives the value from its marker, under any NLS setting. */
  expression(marker: string): string;
  value(text: string | null): BoundValue;
}

/** Oracle has no time of day, so that travels as text. */
export function classifyType(type: ScalarType): Family {
  const { kind } = parseLayout(type);
  if (/int|decimal|bool/.test(kind)) return 'number';
  if (kind.startsWith('float')) return 'float';
  if (kind.startsWith('timestamp')) return kind.startsWith('timestamptz') ? 'timestamptz' : 'timestamp';
  return kind === 'bytes' || kind === 'date' ? kind : 'text';
}

/** A parameter's text, refused where the server would silently change it. */
export function toStorableText({ type, text }: Parameter, family: Family = classifyType(type)): string | null {
  if (text === null) return null;
  if (type === 'bool') return text === 'true' ? '1' : '0';
  if (family === 'number' && !fitsNumber(text)) {
    throw valueDoesNotFit(`A number is beyond the ${NUMBER_DIGITS} digits, or the range, of Oracle's NUMBER`);
  }
  if ((family === 'date' || family === 'timestamp' || family === 'timestamptz') && !isStorableDate(text)) {
    throw valueDoesNotFit(`Oracle's calendar cannot be given ${text}`);
  }
  return text;
}

export function isStorableDate(iso: string): boolean {
  return HELD_DATE.test(iso);
}

export function significantDigits(text: string): number {
  return text.replace(/^[-0.]*|e.*|\./gi, '').replace(/0+$/, '').length;
}

function fitsNumber(text: string): boolean {
  const [, whole, fraction = ''] = /^-?0*(\d*)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole === undefined) return false;
  const exponent = whole.length || -Math.max(0, fraction.search(/[1-9]/));
  const inRange = exponent >= NUMBER_EXPONENTS.least && exponent <= NUMBER_EXPONENTS.most;
  return inRange && significantDigits(text) <= NUMBER_DIGITS;
}

/** The driver binds numbers as doubles and times as Dates, so both go as text for the server to convert. */
export function createBinding(type: ScalarType, unicode: boolean): Binding {
  const family = classifyType(type);
  const binding = (
    dbType: DbType,
    expression: Binding['expression'],
    value: (text: string) => BoundValue = (text) => text,
  ): Binding => ({
    type: dbType,
    expression,
    value: (text) => (text === null ? null : value(toStorableText({ type, text }, family)!)),
  });
  const { DB_TYPE_VARCHAR: TEXT } = oracledb;
  const bare = (marker: string): string => marker;
  const timestamp = (marker: string): string => `TO_TIMESTAMP(${marker}, 'YYYY-MM-DD HH24:MI:SS.FF9', ${GREGORIAN})`;
  switch (family) {
    case 'number':
      return binding(TEXT, (marker) => `TO_NUMBER(${marker})`, withoutPoint);
    case 'float':
      return binding(type === 'float32' ? oracledb.DB_TYPE_BINARY_FLOAT : oracledb.DB_TYPE_BINARY_DOUBLE, bare, Number);
    case 'bytes':
      return binding(oracledb.DB_TYPE_RAW, bare, (text) => Buffer.from(text, 'hex'));
    case 'date':
      return binding(TEXT, (marker) => `TO_DATE(${marker}, 'YYYY-MM-DD', ${GREGORIAN})`);
    case 'timestamp':
      return binding(TEXT, timestamp, withNineDigits);
    case 'timestamptz':
      return binding(TEXT, (marker) => `FROM_TZ(${timestamp(marker)}, '+00:00')`, withNineDigits);
    case 'text':
      return binding(unicode ? TEXT : oracledb.DB_TYPE_NVARCHAR, bare);
  }
}

/** The decimal mark is a session's setting, and an exponent is not. */
function withoutPoint(text: string): string {
  const [whole, fraction] = text.split('.');
  return fraction ? `${BigInt(whole + fraction)}E-${fraction.length}` : text;
}

function withNineDigits(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)}.${iso.slice(20).replace('Z', '').padEnd(9, '0')}`;
}
