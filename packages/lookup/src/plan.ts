import {
  hasCode,
  QueryBasketError,
  shapeOf,
  textOf,
  tokenise,
  type ColumnType,
  type Executor,
  type Lexicon,
  type Shape,
} from '@querybasket/core/internal';
import { planBatching, type Batching } from './batching.js';
import type { Field } from './fields.js';
import { isRejection, unlessRejected } from './link.js';
import { whyUnrepeatable } from './repeatable.js';
import { fieldsOf } from './results.js';
import { MarkedSql, parseTemplate, withHintOnBraces } from './template.js';

export interface Plan {
  /** For one input, with the engine's placeholders. */
  sql: string;
  expressions: string[];
  /** Where the server says what it will convert each parameter to. */
  parameterTypes: (ColumnType | undefined)[];
  /** Undefined where only running it can tell, and empty where it gives no rows. */
  fields: Field[] | undefined;
  /** It only reads, so it may be run again after a failure. */
  retriable: boolean;
  /** Equal parameters give equal rows. */
  repeatable: boolean;
  /** Or why there is none, as a clause. */
  batching: Batching | string;
}

export interface PlanRequest {
  allowWrites?: boolean;
  assumeRepeatable?: boolean;
  batchSize?: number;
}

/** Checks a statement without running it, and chooses how to run it. */
export async function planLookup(executor: Executor, text: string, request: PlanRequest): Promise<Plan> {
  const { syntax, statements } = executor;
  const { sql: marked, expressions } = parseTemplate(text, syntax.lexicon);
  const shape = request.allowWrites ? undefined : queryOrCall(marked, syntax.lexicon);
  const statement = new MarkedSql(shape?.text ?? withoutOuterComments(marked, syntax.lexicon), syntax.lexicon);
  const sql = statement.fill((at) => syntax.placeholder(at + 1));
  const { columns, parameterTypes } = await statements.check(sql, expressions.length).catch((error: unknown) => {
    throw isRejection(error) ? withHintOnBraces(error, marked, syntax.lexicon) : error;
  });
  const plan: Omit<Plan, 'batching'> = {
    sql,
    expressions,
    parameterTypes: await valueTypesOf(executor, parameterTypes ?? []),
    fields: columns && fieldsOf(columns, sql),
    retriable: shape !== undefined,
    repeatable: false,
  };
  if (!shape) return { ...plan, batching: request.allowWrites ? 'it may write' : 'it calls a procedure' };

  plan.fields ??= await namesOf(
    executor,
    statement.fill(() => '(NULL)'),
  );
  const unrepeatable = request.assumeRepeatable ? undefined : await whyUnrepeatable(executor, shape, parameterTypes);
  if (unrepeatable) return { ...plan, batching: unrepeatable };
  plan.repeatable = true;
  if (request.batchSize === 1) return { ...plan, batching: 'the batch size is 1' };
  if (!columns) return { ...plan, batching: "a column's type depends on its values" };
  const parameterCount = expressions.length;
  return { ...plan, batching: await planBatching({ executor, shape, columns, parameterCount, parameterTypes }) };
}

/** Undefined for a CALL. What a procedure or a function writes is left for the read-only connection to refuse. */
function queryOrCall(sql: string, lexicon: Lexicon): Shape | undefined {
  if (tokenise(sql, lexicon)[0]?.keyword === 'CALL') return undefined;
  try {
    return shapeOf(sql, lexicon);
  } catch (error) {
    if (!hasCode(error, 'INVALID_QUERY')) throw error;
    throw new QueryBasketError(error.code, error.message, {
      remedy: 'Give one SELECT or CALL, or pass --allow-writes (the allowWrites option).',
    });
  }
}

/** Fields without types, which are left for each result to show. */
async function namesOf({ catalog }: Executor, sql: string): Promise<Field[] | undefined> {
  const columns = await unlessRejected(catalog.describe(sql));
  return columns && fieldsOf(columns, sql).map(({ name }) => ({ name }));
}

function withoutOuterComments(sql: string, lexicon: Lexicon): string {
  const text = textOf(sql, tokenise(sql, lexicon));
  if (text) return text;
  throw new QueryBasketError('INVALID_QUERY', 'The SQL is empty.', { remedy: 'Give one statement.' });
}

/** The engine's own types, as column types. */
async function valueTypesOf(
  { statements, syntax }: Executor,
  types: readonly string[],
): Promise<Plan['parameterTypes']> {
  const distinct = [...new Set(types)];
  if (distinct.length === 0) return [];
  const sql = `SELECT ${distinct.map((type) => `CAST(NULL AS ${type})`).join(', ')}${syntax.fromNothing ?? ''}`;
  const checked = await unlessRejected(statements.check(sql, 0));
  return types.map((type) => checked?.columns?.[distinct.indexOf(type)]?.type);
}
