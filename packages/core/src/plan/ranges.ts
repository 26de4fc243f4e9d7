export interface RangeTerm {
  expression: string;
  descending: boolean;
  /** Where NULLs sort in this term's direction. `none` where there can be none. */
  nulls: 'first' | 'last' | 'none';
  isNull: string;
}

/** A key as one SQL literal a term, or null. */
export type Bound = readonly (string | null)[];

/** Constant conditions fold away, so that they never reach the SQL. */
type Condition = string | boolean;

/** Conditions that divide all possible keys at ascending bounds. Each range holds its lower bound. */
export function rangesBetween(terms: readonly RangeTerm[], bounds: readonly Bound[], rowComparison: boolean): string[] {
  return [undefined, ...bounds].map((lower, at) => {
    const condition = range(terms, lower, bounds[at], rowComparison);
    return typeof condition === 'string' ? condition : `1 = ${Number(condition)}`;
  });
}

function range(
  terms: readonly RangeTerm[],
  lower: Bound | undefined,
  upper: Bound | undefined,
  rows: boolean,
): Condition {
  const [lead, ...rest] = terms as [RangeTerm, ...RangeTerm[]];
  if (lower && upper && rest.length > 0 && lower[0] === upper[0]) {
    // Equality on the shared prefix lets the index seek on the next column.
    return and(equal(lead, lower[0]!), range(rest, lower.slice(1), upper.slice(1), rows));
  }
  // A range that stops short of the NULLs needs no test for them, and one would hide the range from the index.
  const end = lead.nulls === 'first' ? lower : upper;
  const stopsShort = end !== undefined && lower?.[0] !== null && upper?.[0] !== null;
  const narrowed = stopsShort ? [{ ...lead, nulls: 'none' as const }, ...rest] : terms;
  return and(lower ? side(narrowed, lower, true, rows) : true, upper ? side(narrowed, upper, false, rows) : true);
}

/** Keys at or after a bound, or keys before it. */
function side(terms: readonly RangeTerm[], bound: Bound, after: boolean, rowComparison: boolean): Condition {
  const lead = terms[0]!;
  if (terms.length === 1) return compare(lead, bound[0]!, after, after);
  const uniform = terms.every(
    (term, at) => term.nulls === 'none' && term.descending === lead.descending && bound[at] !== null,
  );
  // The lead's limit again, as a plain range. Every optimiser can seek that, and can tell how few rows lie between
  // two of them. One that takes two row comparisons for unrelated conditions scans the table for each page.
  const leadLimit = compare(lead, bound[0]!, after, true);
  if (rowComparison && uniform) {
    const row = terms.map(({ expression }) => expression).join(', ');
    return and(`(${row}) ${operator(lead, after, after)} (${bound.join(', ')})`, leadLimit);
  }
  return and(
    leadLimit,
    or(
      compare(lead, bound[0]!, after, false),
      and(equal(lead, bound[0]!), side(terms.slice(1), bound.slice(1), after, rowComparison)),
    ),
  );
}

function compare(term: RangeTerm, value: string | null, after: boolean, orEqual: boolean): Condition {
  const nullsOnThisSide = term.nulls === (after ? 'last' : 'first');
  if (value !== null) {
    return or(`${term.expression} ${operator(term, after, orEqual)} ${value}`, nullsOnThisSide && term.isNull);
  }
  if (nullsOnThisSide) return orEqual && term.isNull;
  return orEqual || `NOT (${term.isNull})`;
}

function operator({ descending }: RangeTerm, after: boolean, orEqual: boolean): string {
  return (after === descending ? '<' : '>') + (orEqual ? '=' : '');
}

function equal(term: RangeTerm, value: string | null): string {
  return value === null ? term.isNull : `${term.expression} = ${value}`;
}

function and(left: Condition, right: Condition): Condition {
  if (left === false || right === false) return false;
  return left === true ? right : right === true ? left : `${left} AND ${right}`;
}

function or(left: Condition, right: Condition): Condition {
  if (left === true || right === true) return true;
  return left === false ? right : right === false ? left : `(${left} OR ${right})`;
}
