import { inPlaceOfBody, tokenise, withColumns, type Shape } from '@querybasket/core/dialect-kit';
import {
  restateOrder,
  sortClause,
  type DescribedColumn,
  type FullExecutor,
  type Lexicon,
  type Parameter,
} from '@querybasket/core/engine';
import { unlessRejected } from './link.js';
import { MarkedSql, parameterAt } from './template.js';

/** Engines limit the arms of a union, and take long to plan many. */
const UNION_ARMS = 100;
const UNION_CHARACTERS = 500_000;
const CLAUSES = new Set([
  'SELECT',
  'FROM',
  'JOIN',
  'ON',
  'WHERE',
  'GROUP',
  'HAVING',
  'ORDER',
  'LIMIT',
  'OFFSET',
  'FETCH',
]);
const CHOOSING_CLAUSES = new Set(['ON', 'WHERE', 'HAVING', 'LIMIT', 'OFFSET', 'FETCH']);

/**
 * One statement for several sets of parameters. Each row opens with the number of its set and then, where the query
 * has an order, its rank within that set. The query's own columns follow, and perhaps some that it was ordered by.
 */
export interface Batching {
  ranked: boolean;
  maxSets: number;
  sql(sets: number): string;
  bind(sets: readonly (readonly Parameter[])[]): Parameter[];
}

export interface BatchSubject {
  executor: FullExecutor;
  shape: Shape;
  columns: DescribedColumn[];
  parameterCount: number;
  parameterTypes: readonly string[] | undefined;
}

/** What follows SELECT in the query for one set. */
interface Arm {
  sql: MarkedSql;
  ranked: boolean;
}

/** A form that the server accepts and that gives what the query alone would, or why there is none, as a clause. */
export async function planBatching(subject: BatchSubject): Promise<Batching | string> {
  const { executor, shape, parameterCount, parameterTypes } = subject;
  if (shape.opaque ?? shape.trailer) return 'its text cannot be put inside another query';
  if (parameterCount === 0) return 'it has no parameters';
  if (!parameterTypes && parameterReachesResult(shape.text, executor.syntax.lexicon)) {
    return "a parameter's type may decide the type of a column";
  }
  const arm = buildArm(subject);
  if (!arm) return 'a batch cannot restate its ORDER BY';
  for (const batching of [...lateral(arm, subject), union(arm, subject)]) {
    if (batching.maxSets < 2) continue;
    const blank = Array<Parameter>(parameterCount).fill({ type: 'text', text: null });
    const checked = await unlessRejected(
      executor.statements.check(batching.sql(2), batching.bind([blank, blank]).length),
    );
    if (checked) return batching;
  }
  return 'the server does not take it inside another query';
}

/** No engine promises to keep the order of a derived table, so a window function says it again. */
function buildArm(subject: BatchSubject): Arm | undefined {
  const { executor, shape, columns } = subject;
  const { syntax } = executor;
  const sorts = restateOrder(subject);
  if (!sorts || sorts.some(({ ref }) => typeof ref === 'number' && !syntax.compare(columns[ref]!).sortable))
    return undefined;

  const added = sorts.flatMap(({ ref }) => (typeof ref === 'string' ? [ref] : []));
  const names = [
    ...columns.map(({ name }, at) => syntax.quoteName(syntax.derivedColumnList ? `qb_column_${at + 1}` : name)),
    ...added.map((_, at) => `qb_added_${at + 1}`),
  ];
  const distinct = new Set(names.map((name) => name.toLowerCase())).size === names.length;
  if (!distinct && sorts.some(({ ref }) => typeof ref === 'number')) return undefined;
  const terms = sorts.map(({ ref, ...sort }) =>
    sortClause(`qb_rows.${names[typeof ref === 'number' ? ref : columns.length + added.indexOf(ref)]!}`, sort),
  );
  const rank = terms.length > 0 ? `ROW_NUMBER() OVER (ORDER BY ${terms.join(', ')}) AS qb_rank, ` : '';
  const list = syntax.derivedColumnList ? ` (${names.join(', ')})` : '';
  const sql = `${rank}qb_rows.* FROM (${inPlaceOfBody(shape, withColumns(shape, added))}\n) qb_rows${list}`;
  return { sql: new MarkedSql(sql, syntax.lexicon), ranked: terms.length > 0 };
}

/** A column stands for a parameter only with the type that the server gave it, and with no length to cut it to. */
function lateral({ sql, ranked }: Arm, { executor, parameterTypes: types }: BatchSubject): Batching[] {
  const { syntax } = executor;
  if (!syntax.lateral || !syntax.derivedColumnList || !types || types.some((type) => type.includes('('))) return [];
  const select = `SELECT ${sql.fill((at) => `qb_sets.qb_value_${at}`)}`;
  // The offset keeps the query apart, so that each set gets the plan, and so the order of rows, that it would alone.
  const inner = ranked ? select : syntax.slice(select, { offset: 0 }, []);
  const names = types.map((_, at) => `qb_value_${at}`).join(', ');
  const joinedTo = (sets: string): string =>
    `SELECT qb_sets.qb_set, qb_found.* FROM (${sets}) qb_sets (qb_set, ${names}) ${syntax.lateral!} (${inner}) qb_found`;
  const row = (set: number): string => {
    const marks = types.map((_, at) => syntax.placeholder(set * types.length + at + 1));
    return `(${set}, ${(set > 0 ? marks : marks.map((mark, at) => `CAST(${mark} AS ${types[at]!})`)).join(', ')})`;
  };
  const listed: Batching = {
    ranked,
    maxSets: Math.floor(syntax.maxParameters / types.length),
    sql: (sets) => joinedTo(`VALUES ${Array.from({ length: sets }, (_, set) => row(set)).join(', ')}`),
    // Several times as fast as flat().
    bind: (sets) => ([] as Parameter[]).concat(...sets),
  };
  const bound = syntax.boundRows?.(types);
  if (!bound) return [listed];
  return [{ ranked, maxSets: Infinity, sql: () => joinedTo(bound.select), bind: (sets) => bound.bind(sets) }, listed];
}

function union({ sql, ranked }: Arm, { executor: { syntax } }: BatchSubject): Batching {
  const { length } = sql.parameters;
  const arm = (set: number): string =>
    `SELECT ${set} AS qb_set, ${sql.fill((_, at) => syntax.placeholder(set * length + at + 1))}`;
  return {
    ranked,
    maxSets: Math.floor(Math.min(UNION_ARMS, syntax.maxParameters / length, UNION_CHARACTERS / arm(0).length)),
    sql: (sets) => Array.from({ length: sets }, (_, set) => arm(set)).join(' UNION ALL '),
    bind: (sets) => sets.flatMap((set) => sql.parameters.map((at) => set[at]!)),
  };
}

/** A union would give such a column one type for all sets, where each alone may have its own. */
function parameterReachesResult(sql: string, lexicon: Lexicon): boolean {
  const clauses: string[] = [];
  return tokenise(sql, lexicon).some((token, at, tokens) => {
    const { keyword, depth } = token;
    clauses.length = depth + 1;
    const inComparison = keyword === 'FROM' && tokens[at - 1]?.keyword === 'DISTINCT';
    if (CLAUSES.has(keyword) && !inComparison) clauses[depth] = keyword;
    if (keyword === ',' && clauses[depth] === 'ON') clauses[depth] = 'FROM';
    if (parameterAt(token) === undefined) return false;
    return !clauses.some((clause, level) => CHOOSING_CLAUSES.has(clause) || (clause === 'ORDER' && level === 0));
  });
}
