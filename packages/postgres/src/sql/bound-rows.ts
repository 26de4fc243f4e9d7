import type { BoundRows, Parameter } from '@querybasket/core/dialect-kit';
import { elementText } from '../values/server-text.js';
import { parameterText } from './syntax.js';
import { isDecodedScalar } from '../values/types.js';

/**
 * Binds an array for each column, because the server spent as long on parsing and planning a VALUES list as on its
 * index lookups. Only decoded scalar types qualify: others may have no array type, use another delimiter, or be
 * expanded by unnest.
 */
export function boundRows(types: readonly string[]): BoundRows | undefined {
  if (!types.every(isDecodedScalar)) return undefined;
  const arrays = types.map((type, at) => `pg_catalog.unnest($${at + 1}::${type}[])`);
  const names = types.map((_, at) => `c${at}`).join(', ');
  return {
    select: `SELECT n::int4 - 1, ${names} FROM ROWS FROM (${arrays.join(', ')}) WITH ORDINALITY q (${names}, n)`,
    bind: (rows) => types.map((_, at) => toArrayParameter(rows.map((row) => row[at]!))),
  };
}

function toArrayParameter(values: readonly Parameter[]): Parameter {
  return { type: 'text', text: `{${values.map((value) => elementText(parameterText(value))).join(',')}}` };
}
