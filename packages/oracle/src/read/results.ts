import {
  BatchBuilder,
  LIMITS,
  outlineQuery,
  schemaChanged,
  type Batch,
  type DescribedColumn,
  type SourceColumn,
} from '@querybasket/core/dialect-kit';
import type { BindParameters, Lob, Result, ResultSet } from 'oracledb';
import { cellSetter, fetchTypeHandler, inexactTime, isLob, readLob } from '../values/cells.js';
import { PLAIN_CALL, type Link } from '../protocol/link.js';
import type { Server } from '../connect/server.js';
import { lexicon } from '../sql/syntax.js';
import { toColumn, isTime, timeAsText, type Field } from '../values/types.js';

const MAX_FETCH_ROWS = 8_192;
/** Allowed for a value whose size the server does not describe. */
const UNSIZED_BYTES = 128 * 1024;
const FIXED_BYTES = 48;

export interface Reading {
  link: Link;
  server: Server;
}

export type Cursor = ResultSet<unknown[]>;

export interface Rows {
  columns: DescribedColumn[];
  cursor: Cursor;
}

/** The server parses it, and runs nothing. */
export async function describe({ link, server }: Reading, sql: string): Promise<DescribedColumn[]> {
  const { metaData = [] } = await link.call((driver) => driver.getStatementInfo(sql));
  return (metaData as Field[]).map((field) => toColumn(field, server));
}

/** A page is run once, and a cached statement would keep its cursor open on the server. */
export function execute(link: Link, sql: string, binds: BindParameters, cache: boolean): Promise<Result<unknown[]>> {
  const options = { ...PLAIN_CALL, resultSet: true, fetchTypeHandler, keepInStmtCache: cache };
  return link.call((driver) => driver.execute<unknown[]>(sql, binds, options));
}

/** Rows as the driver decodes them. The cursor is closed if they cannot be read exactly. */
export async function describeCursor({ link, server }: Reading, cursor: Cursor): Promise<Rows> {
  try {
    const columns = (cursor.metaData as Field[]).map((field) => toColumn(field, server));
    const rounded = link.exactTimes ? undefined : columns.find(({ native }) => isTime(native));
    if (rounded) throw inexactTime(rounded.name);
    return { columns, cursor };
  } catch (error) {
    await link.tidy(() => cursor.close());
    throw error;
  }
}

/** The query is sent as it is, unless only SQL can make its times exact. */
export async function openQuery(reading: Reading, sql: string, binds: BindParameters, cache: boolean): Promise<Rows> {
  const { link } = reading;
  const columns = link.exactTimes ? [] : await describe(reading, sql);
  const converts = columns.some(({ native }) => isTime(native));
  const { resultSet } = await execute(link, converts ? withTimesAsText(sql, columns) : sql, binds, cache);
  const rows = await describeCursor(reading, resultSet!);
  return converts ? { columns, cursor: rows.cursor } : rows;
}

/** A query around another need not keep its order. ROWNUM is given after an inner ORDER BY, so sorting by it does. */
function withTimesAsText(sql: string, columns: readonly SourceColumn[]): string {
  const { prefix, text, order, opaque } = outlineQuery(sql, lexicon);
  const names = columns.map((_, at) => `qb_value_${at + 1}`);
  const list = columns.map(({ native }, at) => (isTime(native) ? timeAsText(names[at]!, native) : names[at]));
  const from =
    order.length > 0 || opaque
      ? '(SELECT qb_result.*, ROWNUM AS qb_place FROM qb_result) ORDER BY qb_place'
      : 'qb_result';
  const definition = `qb_result (${names.join(', ')}) AS (${text.slice(prefix.length)})`;
  return `${prefix ? `${prefix},` : 'WITH'} ${definition} SELECT ${list.join(', ')} FROM ${from}`;
}

/** Reads rows only as batches are asked for, and closes the cursor. */
export async function* readBatches(
  link: Link,
  { columns, cursor }: Rows,
  batchRows: number,
): AsyncGenerator<Batch, void> {
  try {
    const batch = new BatchBuilder(columns, batchRows);
    const setters = columns.map(({ name, native }, at) => cellSetter(batch.vectors[at]!, name, native));
    const lobs = columns.map(({ native }) => isLob(native));
    const wanted = fetchRows(cursor.metaData);
    // The driver gives what one round trip brought, so only an empty answer proves the end.
    for (let rows; (rows = await link.call(() => cursor.getRows(wanted))).length > 0;) {
      for (const values of rows) {
        const row = batch.addRow();
        for (let at = 0; at < setters.length; at++) {
          const value = values[at];
          if (value === null) batch.vectors[at]!.setNull(row);
          else setters[at]!(row, lobs[at] ? await readLob(link, value as Lob, columns[at]!.native) : value);
        }
        if (batch.isFull()) yield batch.finish();
      }
    }
    if (batch.rowCount > 0) yield batch.finish();
  } finally {
    await link.tidy(() => cursor.close());
  }
}

function fetchRows(fields: readonly Field[]): number {
  const estimateBytes = ({ dbType, byteSize = 0 }: Field): number =>
    /LONG|LOB|XML|JSON|VECTOR/.test(dbType!.columnTypeName) ? UNSIZED_BYTES : FIXED_BYTES + byteSize;
  const rowBytes = fields.reduce((sum, field) => sum + estimateBytes(field), 0);
  return Math.min(MAX_FETCH_ROWS, Math.ceil(LIMITS.batchBytes / rowBytes));
}

export async function* stream(
  reading: Reading,
  sql: string,
  planned: readonly SourceColumn[],
  batchRows: number,
): AsyncGenerator<Batch, void> {
  const { link } = reading;
  const end = link.beginStatement();
  try {
    const rows = await openQuery(reading, sql, [], false);
    const [was, is] = [planned, rows.columns].map((columns) => columns.map(({ type }) => type).join(', '));
    if (was !== is) {
      await link.tidy(() => rows.cursor.close());
      throw schemaChanged(`its columns were (${was}) and are (${is})`);
    }
    yield* readBatches(link, rows, batchRows);
  } finally {
    end();
  }
}
