import { batchBytes, valueReader } from '@querybasket/core/dialect-kit';
import {
  QueryBasketError,
  uniqueNames,
  type ColumnType,
  type DescribedColumn,
  type Value,
} from '@querybasket/core/engine';
import { convert, isConvertible } from './convert.js';
import { located } from './errors.js';
import { findField, type Field } from './fields.js';
import type { Piece } from './link.js';

/** About what JavaScript spends on a row and on each value, beyond their content. */
const OVERHEAD_BYTES = 24;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{M}\p{N}_$]*$/u;

/** The rows that one set of parameters gave, or the next of them. */
export interface Result {
  fields: readonly Field[];
  rows: Value[][];
  bytes: number;
}

export function estimateBytes({ batch }: Piece): number {
  return batchBytes(batch) + batch.rowCount * (batch.vectors.length + 1) * OVERHEAD_BYTES;
}

export function readRows({ batch }: Piece, from = 0, to = batch.vectors.length): Value[][] {
  const readers = batch.vectors.slice(from, to).map(valueReader);
  const rows: Value[][] = [];
  for (let row = 0; row < batch.rowCount; row++) rows.push(readers.map((read) => read(row)));
  return rows;
}

/** A label that the engine made from the statement's own text, such as `count(*)`, is no name. */
export function toFields(columns: readonly DescribedColumn[], sql: string): Field[] {
  const isName = (label: string): boolean =>
    IDENTIFIER.test(label) ||
    !sql.includes(label) ||
    ['""', '``', '[]', "''"].some(([open, close]) => sql.includes(open! + label + close!));
  const names = uniqueNames(columns.map(({ name }) => (isName(name) ? name : '')));
  return columns.map(({ type }, at) => ({ name: names[at]!, type }));
}

/** What the expressions see as `table`: a result's fields as they are, or as they were declared. */
export interface Table {
  fields: readonly Field[];
  convert(row: Value[]): Value[];
}

export function buildResultTable(
  found: readonly Field[] | undefined,
  schema: Readonly<Record<string, ColumnType>> | undefined,
): Table {
  if (!schema) return { fields: found ?? [], convert: (row) => row };
  const fields = Object.entries(schema).map(([name, type]) => ({ name, type }));
  if (!found) return { fields, convert: (row) => row };
  const readers = fields.map(({ name, type }) => {
    const at = findField(found, name, "the statement's result");
    const from = found[at]!.type;
    if (from && !isConvertible(from, type)) {
      throw new QueryBasketError('INVALID_OPTION', `The result's "${name}" is ${from}, which cannot become ${type}.`, {
        remedy: 'Declare another type, or convert it in the statement.',
      });
    }
    return (row: Value[]): Value => {
      try {
        return convert(row[at] as Value, from, type);
      } catch (error) {
        throw located(`table.${name}`, error);
      }
    };
  });
  return { fields, convert: (row) => readers.map((read) => read(row)) };
}
