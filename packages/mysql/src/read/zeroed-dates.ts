// Under some SQL modes, a date such as 1990-00-12 becomes 0000-00-00 when the server copies it to a temporary table,
// which a page may need where its query does not.
import { outlineQuery, unrepresentable } from '@querybasket/core/dialect-kit';
import { TYPE, type Field } from '../protocol/packets.js';
import type { Server } from '../connect/server.js';
import type { Sources } from '../catalog/sources.js';
import { createSyntax } from '../sql/syntax.js';

const BAD_VALUE = '1292';
/** A quoted date, and then a quoted column. */
const COPIED_DATE = /'(\d{4}-\d\d-\d\d)[^']*'[^']*'/;

function zeroesDates({ sqlModes }: Server): boolean {
  return sqlModes.some((mode) => mode.startsWith('NO_ZERO_'));
}

export function hasDates(fields: readonly Field[]): boolean {
  return fields.some(({ type }) => type === TYPE.date || type === TYPE.datetime);
}

/** `listed` are the rows of SHOW WARNINGS, for a statement that raised that many `warnings`. */
export function assertNoneZeroed(server: Server, listed: readonly [string, string, string][], warnings: number): void {
  if (!zeroesDates(server)) return;
  const dates = listed.flatMap(([, code, message]) => (code === BAD_VALUE && COPIED_DATE.exec(message)?.[1]) || []);
  const changed = dates.find((date) => date !== '0000-00-00');
  // The server keeps only max_error_count of them.
  if (!changed && (dates.length === 0 || listed.length >= warnings)) return;
  throw unrepresentable(
    changed
      ? `The server turned the date ${changed} into 0000-00-00 as it ran the query.`
      : 'The server met too many zero dates to show that it changed no other date into one.',
    'Take NO_ZERO_DATE and NO_ZERO_IN_DATE out of sql_mode in the session settings.',
  );
}

/** Why a query must not be split on a server that gives no such warning, as a clause. */
export async function findZeroingRisk(server: Server, sql: string, { views }: Sources): Promise<string | undefined> {
  if (server.flavour.warnsOfZeroedDates || !zeroesDates(server)) return undefined;
  const { scan, select, prefix } = outlineQuery(sql, createSyntax(server).lexicon);
  if (scan && !select?.hasSubquery && !prefix && views.length === 0 && !/select/i.test(scan.where ?? ''))
    return undefined;
  const { fields } = await server.channel.describe(sql);
  return hasDates(fields)
    ? 'under NO_ZERO_DATE or NO_ZERO_IN_DATE, a page could turn a date such as 1990-00-12 into zeros'
    : undefined;
}
