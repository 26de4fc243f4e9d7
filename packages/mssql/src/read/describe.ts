import { QueryBasketError, type DescribedColumn } from '@querybasket/core/dialect-kit';
import { statement, type Channel, type TextRow } from '../protocol/channel.js';
import { serverError } from '../errors.js';
import type { Server } from '../connect/server.js';
import { toColumn, nativeInCatalog } from '../values/types.js';

/** A connection, and what is known about its server. */
export interface Link {
  channel: Channel;
  server: Server;
}

/** Unlike the procedure of the same name, the function gives errors as rows, which leaves a transaction alone. */
const DESCRIBE = `
SELECT error_number, error_message, name, system_type_id, system_type_name, collation_name,
  source_server, source_database, source_schema, source_table, source_column
FROM sys.dm_exec_describe_first_result_set(@p1, @p2, @p3)
WHERE error_number IS NOT NULL OR is_hidden = 0 ORDER BY column_ordinal`;

const PREPARE = 'DECLARE @handle int; EXEC sp_prepare @handle OUTPUT, @p2, @p1, 1; EXEC sp_unprepare @handle';

const CLR_TYPE = '240';

/** The describer's own errors, which say that only running the statement can tell. */
const isUndetermined = ([number]: TextRow): boolean => Number(number) >= 11_500 && Number(number) < 11_600;
const isError = ([number]: TextRow): boolean => number !== null;

export async function describeQuery(link: Link, sql: string): Promise<DescribedColumn[]> {
  const { channel, server } = link;
  // Origins come from analysing the query as if FOR BROWSE, which not every query allows.
  const browsed = server.describesOrigins ? await describerRows(channel, sql, null, true) : [];
  if (browsed.length > 0 && !browsed.some(isError)) return browsed.map(describedColumn);
  const columns = await describeStatement(link, sql, null);
  if (columns?.length) return columns;
  throw new QueryBasketError('QUERY_FAILED', 'The server cannot describe the result of the query.', {
    remedy: 'Give a SELECT that reads no temporary table.',
  });
}

/** Undefined where only running it can tell. */
export async function describeStatement(
  { channel, server }: Link,
  sql: string,
  declarations: string | null,
): Promise<DescribedColumn[] | undefined> {
  if (!server.describesOrigins) {
    let columns: DescribedColumn[] = [];
    await channel.ask(statement(PREPARE, [sql, declarations]), { onResult: (found) => void (columns = found) });
    return columns;
  }
  const rows = await describerRows(channel, sql, declarations, false);
  if (!rows.some(isError)) return rows.map(describedColumn);
  const faults = rows.filter((row) => isError(row) && !isUndetermined(row));
  if (faults.length === 0) return undefined;
  throw serverError(
    faults.map(([number, message]) => ({ number: Number(number), message: message!, class: 0 })),
    '',
  );
}

function describerRows(
  channel: Channel,
  sql: string,
  declarations: string | null,
  browse: boolean,
): Promise<TextRow[]> {
  return channel.ask(statement(DESCRIBE, [sql, declarations, { type: 'int16', text: browse ? '1' : '0' }]));
}

function describedColumn([, , name, typeId, typeName, collation, remote, ...source]: TextRow): DescribedColumn {
  const column = toColumn(name ?? '', typeId === CLR_TYPE ? 'udt' : nativeInCatalog(typeName!));
  if (collation) column.collation = { name: collation, equality: /_BIN2?(_|$)/.test(collation) ? 'padded' : 'loose' };
  if (!remote && source.every((part) => part !== null))
    column.origin = { table: source.slice(0, 3), column: source[3]! };
  return column;
}
