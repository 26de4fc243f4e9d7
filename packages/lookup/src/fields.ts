import { QueryBasketError, type ColumnType } from '@querybasket/core';

export interface Field {
  name: string;
  /** Undefined where the type is taken from each value. */
  type?: ColumnType;
}

/** Exactly, or where only one fits, in another letter case or with other spaces around it. Else -1. */
export function indexOfField(fields: readonly Field[], name: string): number {
  const exact = fields.findIndex((field) => field.name === name);
  if (exact >= 0) return exact;
  const loose = fields.filter((field) => folded(field.name) === folded(name));
  return loose.length === 1 ? fields.indexOf(loose[0]!) : -1;
}

export function findField(fields: readonly Field[], name: string, where: string): number {
  const at = indexOfField(fields, name);
  if (at < 0) throw unknownField(fields, name, where);
  return at;
}

export function unknownField(fields: readonly Field[], name: string, where: string): QueryBasketError {
  return new QueryBasketError('UNKNOWN_COLUMN', `"${name}" is not a field of ${where}.`, {
    remedy: fields.length > 0 ? `Name one of: ${fields.map((field) => field.name).join(', ')}.` : 'It has none.',
  });
}

export function folded(name: string): string {
  return name.normalize().trim().toLowerCase();
}
