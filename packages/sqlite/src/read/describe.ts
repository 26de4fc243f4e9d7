import { QueryBasketError, type DescribedColumn, type ScalarType } from '@querybasket/core/dialect-kit';
import { findCollations, mixesAffinities, SET_OPERATORS } from '../catalog/compounds.js';
import { unlessRejected } from '../errors.js';
import type { Handle } from '../connect/handle.js';
import { hasWord, findSources, type Sources } from '../catalog/sources.js';
import { overRows, positionalNames, quoteName } from '../sql/syntax.js';
import { declaredColumns, findTable } from '../catalog/tables.js';
import { isDecimal, MIXED, mapDeclaredType, inferType, type Stored } from '../values/types.js';

/** A column whose type is undefined until its values have been seen. */
export type Outline = Omit<DescribedColumn, 'type'> & { type: ScalarType | undefined };

export const SAMPLE_ROWS = 1_000;
/** How far into a table to look for a column's first values. */
const SEARCH_ROWS = 100_000;

const EQUALITIES: Readonly<Record<string, 'exact' | 'padded'>> = { BINARY: 'exact', RTRIM: 'padded' };

export function describe(handle: Handle, query: string): DescribedColumn[] {
  const sources = findSources(handle, query);
  const statement = handle.db.prepare(sources.sql);
  if (!statement.reader || !statement.readonly) {
    throw new QueryBasketError('INVALID_QUERY', 'The SQL is not a query that only reads.', {
      remedy: 'Give one SELECT.',
    });
  }
  // A column declared as DATE or the like takes its type from its table, and so has the same one in every query.
  let columns = outline(handle, sources).map((column) =>
    column.type || column.native === '' ? column : { ...column, type: sampleOriginType(handle, column) },
  );
  // A first guess from the start of each table spares running a GROUP BY or a sort twice. It would be misled by a
  // default, such as the 0 of coalesce(sum(price), 0), where those rows miss the query's filter.
  const hasDefaults = hasWord(sources.texts, 'CASE', 'COALESCE', 'IFNULL', 'IIF', 'IF');
  if (!hasDefaults) columns = probe(handle, columns, () => overTableStarts(handle, sources));
  columns = probe(handle, columns, () => sources.sql);
  return columns.map((column) => ({ ...column, type: column.type ?? sampleOriginType(handle, column) ?? 'text' }));
}

/** What can be said of a statement's columns without reading a row. */
export function outline(handle: Handle, { sql, texts }: Sources): Outline[] {
  const statement = handle.db.prepare(sql);
  if (!statement.reader) return [];
  const columns = statement.columns();
  const collations = unlessRejected(() => findCollations(handle, sql, columns.length));
  const mixed = statement.readonly && (!collations || mixesAffinities(handle, texts));
  // The engine names one arm's table as the origin of a whole compound, and a subquery's column as that of its value.
  const indirect = hasWord(texts, ...SET_OPERATORS) || texts.some(({ selectsSubquery }) => selectsSubquery);
  const namesRowid = texts.some(({ tokens }) => tokens.some(({ text }) => /^\W?(?:_rowid_|oid)\W?$/i.test(text)));
  return columns.map(({ name, type, table, column }, index) => {
    const base = table === null ? undefined : findTable(handle, [table]);
    const declared = type?.toUpperCase() ?? '';
    // A virtual table need not apply the affinity that it declares.
    const native = mixed || (table !== null && !base && declared !== '') ? MIXED : declared;
    const outlined: Outline = { name, native, type: mapDeclaredType(mixed ? MIXED : declared) };
    const collation = collations?.[index];
    if (collation) outlined.collation = { name: collation, equality: EQUALITIES[collation] ?? 'loose' };
    if (!base || column === null || mixed || indirect) return outlined;
    // The engine calls the row's own id "rowid", also where a declared column has that name.
    const sure =
      column !== 'rowid' || (!namesRowid && declaredColumns(handle, base.name).some((c) => c.name === column));
    return sure ? { ...outlined, origin: { table: [base.name], column } } : outlined;
  });
}

/** A small value of the same storage class, so that sampling never loads large ones. */
function standIn(column: string): string {
  return `CASE typeof(${column}) WHEN 'integer' THEN 0 WHEN 'real' THEN 0.0 WHEN 'text' THEN '' WHEN 'blob' THEN x'' END`;
}

function probe(handle: Handle, columns: Outline[], query: () => string): Outline[] {
  if (columns.every(({ type }) => type)) return columns;
  const list = positionalNames(columns.length).map(standIn).join(', ');
  const sql = `SELECT DISTINCT * FROM (${overRows(query(), columns.length, list, SAMPLE_ROWS)})`;
  const rows = unlessRejected(() => handle.db.prepare(sql).raw().all() as Stored[][]) ?? [];
  return withSampledTypes(rows, columns);
}

export function withSampledTypes(rows: readonly Stored[][], columns: readonly Outline[]): Outline[] {
  return columns.map((column, at) => ({
    ...column,
    type:
      column.type ??
      inferType(
        rows.map((row) => row[at]),
        column.native,
      ),
  }));
}

/** The query, with each table that it names hidden behind its own first rows. */
function overTableStarts(handle: Handle, { sql, tables }: Sources): string {
  const starts = tables.map((table) => {
    const list = declaredColumns(handle, table).map(({ name, type }) => {
      const column = quoteName(name);
      return isDecimal(type) ? `iif(typeof(${column}) = 'integer', 0.0 + ${column}, ${column}) AS ${column}` : column;
    });
    return `${quoteName(table)} AS (SELECT ${list.join(', ')} FROM main.${quoteName(table)} LIMIT ${SAMPLE_ROWS})`;
  });
  return starts.length === 0 ? sql : `WITH ${starts.join(', ')} SELECT * FROM (${sql}\n)`;
}

export function sampleOriginType(handle: Handle, { origin, native }: Outline): ScalarType | undefined {
  if (!origin) return undefined;
  const start = `SELECT ${standIn(quoteName(origin.column))} AS c FROM ${quoteName(origin.table[0]!)} LIMIT ${SEARCH_ROWS}`;
  const sample = `SELECT DISTINCT c FROM (SELECT c FROM (${start}) WHERE c IS NOT NULL LIMIT ${SAMPLE_ROWS})`;
  return inferType(
    handle.rows<{ c: Stored }>(sample).map(({ c }) => c),
    native,
  );
}
