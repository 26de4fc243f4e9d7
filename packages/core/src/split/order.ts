import type { OrderTerm } from '../sql/shape.js';
import { isName, nameOf, sameName, type Token } from '../sql/tokenise.js';
import type { Subject } from './subject.js';

/** A result column by its position, or an expression to add to the select list. */
export type ColumnRef = number | string;

export interface Sort {
  ref: ColumnRef;
  descending: boolean;
  nulls: OrderTerm['nulls'];
}

type Ordered = Pick<Subject, 'shape' | 'columns' | 'executor'>;

export const ascending = (ref: ColumnRef): Sort => ({ ref, descending: false, nulls: undefined });

/** The query's ORDER BY as columns that a page can sort by, or undefined where its meaning is not certain. */
export function restateOrder(subject: Ordered): Sort[] | undefined {
  const sorts: Sort[] = [];
  for (const term of subject.shape.order) {
    const ref = resolve(term, subject);
    if (ref === undefined) return undefined;
    // Some engines refuse a column twice, and the second use decides nothing.
    if (!sorts.some((sort) => sort.ref === ref)) sorts.push({ ref, descending: term.descending, nulls: term.nulls });
  }
  return sorts;
}

export function sortClause(expression: string, { descending, nulls }: Omit<Sort, 'ref'>): string {
  return expression + (descending ? ' DESC' : '') + (nulls ? ` NULLS ${nulls}` : '');
}

function resolve({ tokens, expression }: OrderTerm, subject: Ordered): ColumnRef | undefined {
  if (tokens.length === 1 && /^\d+$/.test(expression)) {
    const position = Number(expression) - 1;
    return position in subject.columns ? position : undefined;
  }
  if (tokens.length === 1 && isName(tokens[0])) {
    const outputs = outputsNamed(tokens[0]!, subject);
    if (outputs.length > 0) return outputs.length === 1 ? outputs[0] : undefined;
  }
  const collateAt = tokens.findIndex(({ keyword, depth }) => keyword === 'COLLATE' && depth === 0);
  const names = tokens.slice(0, collateAt < 0 ? undefined : collateAt).filter(isName);
  if (!subject.shape.select || names.length === 0 || tokens.some(({ keyword }) => keyword === 'USING'))
    return undefined;
  // Within an expression, engines disagree on whether an alias or the table's column of that name is meant.
  const unqualified = tokens.filter((token, at) => isName(token) && tokens[at - 1]?.keyword !== '.');
  return unqualified.some((token) => isAlias(token, subject)) ? undefined : expression;
}

function outputsNamed(token: Token, { columns, executor }: Ordered): number[] {
  const { lexicon } = executor.syntax;
  const wanted = nameOf(token, lexicon);
  return columns.flatMap(({ name }, at) => (sameName(name, wanted, lexicon) ? [at] : []));
}

/** The name of an output that is anything but the input column of that name. */
function isAlias(token: Token, subject: Ordered): boolean {
  if (outputsNamed(token, subject).length === 0) return false;
  const { lexicon } = subject.executor.syntax;
  const spelt = (other: Token | undefined): boolean =>
    (isName(other) || other?.kind === 'string') && sameName(bareName(other!), bareName(token), lexicon);
  const bareName = (other: Token): string =>
    other.kind === 'string' ? other.text.slice(1, -1) : nameOf(other, lexicon);
  return subject.shape.select!.items.some((item) => {
    const plainColumn = item.every((part, at) => (at % 2 === 0 ? isName(part) : part.keyword === '.'));
    return !plainColumn && (spelt(item.at(-1)) || spelt(item[0]));
  });
}
