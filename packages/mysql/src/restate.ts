// Two kinds of value do not come exactly from a query as it is written:
// - A TIMESTAMP comes as the session's clock shows it, and a clock that goes back shows one time for two instants.
// - A computed BIT comes as its bits or as its decimal digits, and nothing says which.
import {
  hasCode,
  inPlaceOfBody,
  isName,
  nameOf,
  QueryBasketError,
  shapeOf,
  tokenise,
  withColumns,
  type Lexicon,
  type Shape,
  type Vector,
} from '@querybasket/core/internal';
import { FLAG, TYPE, type Field } from './packets.js';
import type { Result } from './results.js';
import type { Server } from './server.js';
import { ALL_ROWS, lexiconFor } from './syntax.js';

export interface Restated {
  sql: string;
  /** The columns whose offsets from UTC follow the query's own, in order. */
  shifted: number[];
}

export function restate(server: Server, sql: string, fields: readonly Field[]): Restated | undefined {
  const { flavour, zoneOffset } = server;
  const shifted = fields.flatMap(({ type }, at) => (type === TYPE.timestamp && zoneOffset === undefined ? [at] : []));
  const computedBits = fields.some(({ type, schema, flags }) => type === TYPE.bit && (!schema || flags & FLAG.binary));
  if (shifted.length === 0 && !computedBits) return undefined;
  const lexicon = lexiconFor(server.sqlModes, flavour.codeComment);
  const shape = shapeOfQuery(sql, lexicon);
  if (!shape) return undefined;

  const stored = shifted.map((at) => flavour.storedTimestamp?.(fields[at]!));
  const whole = shape.text.slice(shape.prefix.length);
  const afterBody = whole.trimStart().slice(shape.body.length);
  if (shape.select && !shape.opaque && !computedBits && stored.every((column) => column !== undefined)) {
    return { sql: inPlaceOfBody(shape, withColumns(shape, stored.map(offsetOf)) + afterBody), shifted };
  }
  // A limit makes the server store the rows, and a stored column has a type of its own.
  const limited = tokenise(whole, lexicon).some(({ keyword, depth }) => depth === 0 && /^(LIMIT|FETCH)$/.test(keyword));
  const names = fields.map((_, at) => `qb_${at + 1}`);
  const rows = `qb_stored (${names.join(', ')}) AS (${whole}${limited ? '' : ` LIMIT ${ALL_ROWS}`})`;
  const list = [...names, ...shifted.map((at) => offsetOf(names[at]!))].join(', ');
  const order = flavour.derivedTablesKeepOrder ? '' : orderByPosition(shape, fields, lexicon);
  return {
    sql: `${shape.prefix ? `${shape.prefix},` : 'WITH'} ${rows} SELECT ${list} FROM qb_stored${order}`,
    shifted,
  };
}

/** Takes each offset from its timestamp, which leaves the instant, and drops the added columns. */
export function withoutOffsets({ columns, batch }: Result, fields: readonly Field[], shifted: number[]): Result {
  const count = columns.length - shifted.length;
  const own = columns.slice(0, count).map((column, at) => ({ ...column, name: fields[at]?.name ?? '' }));
  shifted.forEach((at, index) => {
    const vector = batch.vectors[at]!;
    const [times, offsets] = [int64sOf(vector), int64sOf(batch.vectors[count + index]!)];
    for (let row = 0; row < batch.rowCount; row++) times[row]! -= offsets[row]!;
    vector.type = own[at]!.type = 'timestamptz';
    own[at]!.native = own[at]!.native.replace('datetime', 'timestamp');
  });
  return { columns: own, batch: { rowCount: batch.rowCount, vectors: batch.vectors.slice(0, count) } };
}

/** In microseconds. It is NULL, which is held as 0, for NULL and for the zero timestamp. */
function offsetOf(column: string): string {
  return `TIMESTAMPDIFF(MICROSECOND, '1970-01-01', ${column}) - CAST(UNIX_TIMESTAMP(${column}) * 1000000 AS SIGNED)`;
}

function int64sOf({ values, length }: Vector): BigInt64Array {
  return new BigInt64Array(values.buffer, 0, length);
}

/** Undefined for a statement of another kind, such as CALL. */
function shapeOfQuery(sql: string, lexicon: Lexicon): Shape | undefined {
  try {
    return shapeOf(sql, lexicon);
  } catch (error) {
    if (hasCode(error, 'INVALID_QUERY')) return undefined;
    throw error;
  }
}

function orderByPosition({ order }: Shape, fields: readonly Field[], lexicon: Lexicon): string {
  const terms = order.map(({ tokens, expression, descending }) => {
    const names = tokens.filter(isName).map((token) => nameOf(token, lexicon).toLowerCase());
    const plain = tokens.every((token, at) => (at % 2 === 0 ? isName(token) : token.keyword === '.'));
    const spelt = ({ name, table, originalName }: Field): string =>
      names.length > 1 ? `${table}.${originalName}` : name;
    const named = plain ? fields.findIndex((field) => spelt(field).toLowerCase() === names.join('.')) + 1 : 0;
    const position = /^\d+$/.test(expression) ? Number(expression) : named;
    if (position > 0) return `${position}${descending ? ' DESC' : ''}`;
    throw new QueryBasketError(
      'UNSUPPORTED',
      `A computed TIMESTAMP or BIT cannot be read exactly from a query that is ordered by ${expression}.`,
      { remedy: "Order by columns of the result, or cast the computed column, or set time_zone to '+00:00'." },
    );
  });
  return terms.length > 0 ? ` ORDER BY ${terms.join(', ')}` : '';
}
