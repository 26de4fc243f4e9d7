import {
  hasCode,
  QueryBasketError,
  outlineQuery,
  sliceText,
  tokenise,
  type ColumnType,
  type FullExecutor,
  type Lexicon,
  type ScalarType,
  type Shape,
} from '@querybasket/core/dialect-kit';
import { planBatching, type Batching } from './batching.js';
import type { Field } from './fields.js';
import { inferParameterTypes } from './inference/infer.js';
import { isRejection, unlessRejected } from './link.js';
import type { Target } from './parameters.js';
import { whyUnrepeatable, withUnknownValues } from './repeatable.js';
import { toFields } from './results.js';
import { MarkedSql, parseTemplate, withHintOnBraces } from './template.js';

export interface Plan {
  /** For one input, with the engine's placeholders. */
  sql: string;
  expressions: string[];
  /** One for each expression. */
  targets: Target[];
  /** A query that reads the same tables and has no parameters. Undefined for anything but a query. */
  unbound: string | undefined;
  /** Undefined where only running it can tell, and empty where it gives no rows. */
  fields: Field[] | undefined;
  /** It only reads, so it may be run again after a failure. */
  retriable: boolean;
  /** Equal parameters give equal rows. */
  repeatable: boolean;
  /** How inputs are batched, or a clause that says why they are not. */
  batching: Batching | string;
}

export interface PlanRequest {
  allowWrites?: boolean;
  assumeRepeatable?: boolean;
  batchSize?: number;
}

/** Checks a statement without running it, and chooses how to run it. */
export async function planLookup(
  executor: FullExecutor,
  text: string,
  request: PlanRequest,
  inSnapshot: boolean,
): Promise<Plan> {
  const { syntax, statements } = executor;
  const { sql: marked, expressions } = parseTemplate(text, syntax.lexicon);
  const shape = request.allowWrites ? undefined : queryOrCall(marked, syntax.lexicon, inSnapshot);
  if (inSnapshot && !shape)
    throw notInSnapshot(request.allowWrites ? 'Writes are allowed' : 'The statement calls a procedure');
  const bare = shape?.text ?? withoutOuterComments(marked, syntax.lexicon);
  const statement = new MarkedSql(bare, syntax.lexicon);
  const sql = statement.fill((at) => syntax.placeholder(at + 1));
  const { columns, parameterTypes } = await statements.check(sql, expressions.length).catch((error: unknown) => {
    throw isRejection(error) ? withHintOnBraces(error, marked, syntax.lexicon) : error;
  });
  const reported = await resolveValueTypes(executor, parameterTypes ?? []);
  const inferred = parameterTypes ? [] : await inferParameterTypes(executor, bare);
  const targetAt = (at: number): Target => {
    const type = reported[at];
    if (!parameterTypes) return inferred[at] ?? { operand: undefined };
    const mustNotFail = inSnapshot && statements.failureEndsSnapshot && type && !type.startsWith('list');
    return mustNotFail ? { operand: { type: type as ScalarType } } : { server: type };
  };
  const unbound = shape && withUnknownValues(shape.text, syntax, parameterTypes);
  const plan: Omit<Plan, 'batching'> = {
    sql,
    expressions,
    targets: expressions.map((_, at) => targetAt(at)),
    unbound,
    fields: columns && toFields(columns, sql),
    retriable: shape !== undefined,
    repeatable: false,
  };
  if (!shape) return { ...plan, batching: request.allowWrites ? 'it may write' : 'it calls a procedure' };

  plan.fields ??= await describeNames(
    executor,
    statement.fill(() => '(NULL)'),
  );
  const unrepeatable = request.assumeRepeatable ? undefined : await whyUnrepeatable(executor, unbound!);
  if (unrepeatable) return { ...plan, batching: unrepeatable };
  plan.repeatable = true;
  if (request.batchSize === 1) return { ...plan, batching: 'the batch size is 1' };
  if (!columns) return { ...plan, batching: "a column's type depends on its values" };
  const parameterCount = expressions.length;
  return { ...plan, batching: await planBatching({ executor, shape, columns, parameterCount, parameterTypes }) };
}

/** Undefined for a CALL. What a procedure or a function writes is left for the read-only connection to refuse. */
function queryOrCall(sql: string, lexicon: Lexicon, inSnapshot: boolean): Shape | undefined {
  if (tokenise(sql, lexicon)[0]?.keyword === 'CALL') return undefined;
  try {
    return outlineQuery(sql, lexicon);
  } catch (error) {
    if (!hasCode(error, 'INVALID_QUERY')) throw error;
    if (inSnapshot) throw notInSnapshot(error.message.replace(/\.$/, ''));
    throw new QueryBasketError(error.code, error.message, {
      remedy: 'Give one SELECT or CALL, or pass allowWrites: true.',
    });
  }
}

/** A procedure could commit, which would end the snapshot, and the tables that it reads cannot be guarded. */
function notInSnapshot(fault: string): QueryBasketError {
  return new QueryBasketError(
    'UNSUPPORTED',
    `${fault}, and a lookup inside withSnapshot can only run a query that reads.`,
    {
      remedy:
        'Give one SELECT, or pass the database itself to the lookup. Its input may still be read from the snapshot.',
    },
  );
}

/** Fields without types, which are left for each result to show. */
async function describeNames({ describe }: FullExecutor, sql: string): Promise<Field[] | undefined> {
  const columns = await unlessRejected(describe(sql));
  return columns && toFields(columns, sql).map(({ name }) => ({ name }));
}

function withoutOuterComments(sql: string, lexicon: Lexicon): string {
  const text = sliceText(sql, tokenise(sql, lexicon));
  if (text) return text;
  throw new QueryBasketError('INVALID_QUERY', 'The SQL is empty.', { remedy: 'Give one statement.' });
}

/** The engine's own types, as column types. */
async function resolveValueTypes(
  { statements, syntax }: FullExecutor,
  types: readonly string[],
): Promise<(ColumnType | undefined)[]> {
  const distinct = [...new Set(types)];
  if (distinct.length === 0) return [];
  const sql = `SELECT ${distinct.map((type) => `CAST(NULL AS ${type})`).join(', ')}${syntax.fromNothing ?? ''}`;
  const checked = await unlessRejected(statements.check(sql, 0));
  return types.map((type) => checked?.columns?.[distinct.indexOf(type)]?.type);
}
