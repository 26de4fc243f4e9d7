import type { DescribedColumn } from '../contracts/catalog.js';
import { inPlaceOfBody, qualified, withColumns, wrap, type Wrapped } from '../sql/wrap.js';
import { sortClause, type ColumnRef, type Sort } from './order.js';
import type { Subject } from './subject.js';

export interface SourceField {
  /** As a page refers to it. */
  expression: string;
  column: DescribedColumn;
}

/** The wrapped query that pages select from, with any columns that they need beyond the result's. */
export interface Source extends Wrapped {
  field(ref: ColumnRef): SourceField;
  /** The quoted names of the result's columns. */
  outputs: string[];
  /** The result's columns from the rows that meet a condition, to be completed by `statement`. */
  page(where: string | undefined, orderBy: readonly string[]): string;
  /** Undefined where a page could not sort as the query does. */
  orderBy(sorts: readonly Sort[]): string[] | undefined;
}

export async function sourceWith(subject: Subject, refs: readonly ColumnRef[]): Promise<Source | undefined> {
  const { shape, schema, executor } = subject;
  const { syntax } = executor;
  const added = [...new Set(refs.filter((ref) => typeof ref === 'string'))];
  const columns =
    added.length > 0 ? await subject.describe(inPlaceOfBody(shape, withColumns(shape, added))) : subject.columns;
  if (columns.length !== schema.length + added.length) return undefined;

  const names = schema.map(({ name }) => name);
  const wrapped = wrap(shape, syntax, names, added);
  const outputs = names.map((name) => syntax.quoteName(name));
  const items = outputs.map((output, at) =>
    output === wrapped.columns[at] ? output : `${wrapped.columns[at]} AS ${output}`,
  );
  const list = added.length === 0 && items.every((item, at) => item === outputs[at]) ? '*' : items.join(', ');

  const field = (ref: ColumnRef): SourceField => {
    const at = typeof ref === 'number' ? ref : schema.length + added.indexOf(ref);
    return { expression: qualified(wrapped.columns[at]!), column: columns[at]! };
  };
  return {
    ...wrapped,
    outputs,
    field,
    page: (where, orderBy) =>
      `SELECT ${list} FROM ${wrapped.from}` +
      (where ? ` WHERE ${where}` : '') +
      (orderBy.length > 0 ? ` ORDER BY ${orderBy.join(', ')}` : ''),
    orderBy: (sorts) =>
      sorts.every(({ ref }) => syntax.compare(field(ref).column).sortable)
        ? sorts.map((sort) => sortClause(field(sort.ref).expression, sort))
        : undefined,
  };
}
