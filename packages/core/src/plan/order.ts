import type { OrderTerm } from '../sql/shape.js';
import { isName, readName, sameName, type Token } from '../sql/tokenise.js';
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
    if (outputs.length > 1 || (outputs.length === 1 && mayMeanJoinedColumn(subject))) return undefined;
    if (outputs.length === 1) return selectsNameAsText(tokens[0]!, subject) ? undefined : outputs[0];
  }
  // Some engines allow a name to begin with digits.
  if (tokens.some(({ kind, end }, at) => kind === 'number' && isName(tokens[at + 1]) && tokens[at + 1]!.start === end))
    return undefined;
  const isColumn = (token: Token, at: number): boolean =>
    isName(token) && token.keyword !== 'COLLATE' && tokens[at - 1]?.keyword !== 'COLLATE';
  if (!subject.shape.select || !tokens.some(isColumn) || tokens.some(({ keyword }) => keyword === 'USING'))
    return undefined;
  // Within an expression, engines disagree on whether an alias or the table's column of that name is meant.
  const unqualified = tokens.filter((token, at) => isName(token) && tokens[at - 1]?.keyword !== '.');
  return unqualified.some((token) => isAlias(token, subject)) ? undefined : expression;
}

function outputsNamed(token: Token, { columns, executor }: Ordered): number[] {
  const { lexicon } = executor.syntax;
  const wanted = readName(token, lexicon);
  return columns.flatMap(({ name }, at) => (sameName(name, wanted, lexicon) ? [at] : []));
}

/** Some engines label a string by its own text, yet sort by the table's column of that name. */
function selectsNameAsText(name: Token, { shape, executor }: Ordered): boolean {
  const wanted = readName(name, executor.syntax.lexicon).toLowerCase();
  const spells = (token: Token | undefined): boolean =>
    token?.kind === 'string' && token.text.slice(1, -1).toLowerCase() === wanted;
  return shape.select?.items.some((item) => spells(item.at(-1)) && item.at(-2)?.keyword !== 'AS') ?? false;
}

/** Some engines take a name for the column that USING merges, before an output that shows one side of it. */
function mayMeanJoinedColumn({ shape, executor }: Ordered): boolean {
  const qualifies = shape.select?.items.some((item) => item.some(({ keyword }) => keyword === '.')) ?? false;
  return executor.syntax.lexicon.nameCase === 'ignored' && qualifies && /\b(USING|NATURAL)\b/i.test(shape.body);
}

/** The name of an output that is anything but the input column of that name. */
function isAlias(token: Token, subject: Ordered): boolean {
  const outputs = outputsNamed(token, subject);
  const { items } = subject.shape.select!;
  const isStar = (item: readonly Token[]): boolean => item.at(-1)?.keyword === '*';
  const isPlain = (item: readonly Token[]): boolean =>
    item.every((part, at) => (at % 2 === 0 ? isName(part) : part.keyword === '.'));
  // A star hides which item gives which output.
  const aligned = !items.some(isStar) && items.length === subject.columns.length;
  return outputs.some((at) => (aligned ? !isPlain(items[at]!) : !items.every((item) => isStar(item) || isPlain(item))));
}
