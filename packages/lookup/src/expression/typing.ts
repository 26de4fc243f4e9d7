import { invalidOption, type ColumnType } from '@querybasket/core/engine';
import { getFamily, type Family } from '../convert.js';

/** Undefined where only the value can tell. `null` is the type of the word NULL, which suits any. */
export type StaticType = ColumnType | 'null' | undefined;

/** Text is read as what is wanted, so it may suit anything. */
export function expectFamily(type: StaticType, wanted: string, ...families: Family[]): void {
  if (!type || type === 'null' || type === 'text' || type === 'json' || families.includes(getFamily(type))) return;
  throw invalidOption(`It uses ${type} as ${wanted}.`, 'Correct the expression.');
}

export function numericType(types: readonly StaticType[]): ColumnType | undefined {
  for (const type of types) expectFamily(type, 'a number', 'number');
  if (types.some((type) => type?.startsWith('float'))) return 'float64';
  if (types.includes(undefined)) return undefined;
  return types.every((type) => type === 'null' || type!.startsWith('int')) ? 'int64' : 'decimal';
}

/** The type that holds the values of all. Where they are of different families that is text. */
export function commonType(given: readonly StaticType[]): StaticType {
  const types = given.filter((type) => type !== 'null');
  if (types.length === 0) return 'null';
  if (!types.every((type) => type !== undefined)) return undefined;
  if (types.every((type) => type === types[0])) return types[0];
  const [family, ...others] = new Set(types.map(getFamily));
  if (others.length > 0) return 'text';
  if (family === 'number') return numericType(types);
  if (family === 'clock') return 'time_ns';
  if (family !== 'calendar') return 'text';
  const zoned = types.some((type) => type.startsWith('timestamptz'));
  return `${zoned ? 'timestamptz' : 'timestamp'}${types.some((type) => type.endsWith('_ns')) ? '_ns' : ''}`;
}

export function checkComparable(types: readonly StaticType[]): void {
  const known = types.find((type): type is ColumnType => !!type && !['null', 'text', 'json'].includes(type));
  if (known) for (const type of types) expectFamily(type, known, getFamily(known));
}
