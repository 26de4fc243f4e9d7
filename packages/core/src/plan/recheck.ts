import type { Plan, Statement } from '../contracts/basket.js';
import type { DescribedColumn } from '../contracts/catalog.js';
import type { Executor } from '../contracts/dialect.js';
import { QueryBasketError } from '../errors.js';
import { inlineParameters } from '../sql/parameters.js';
import { shapeOf } from '../sql/shape.js';

export function comparedAs({ native, collation }: DescribedColumn): string {
  return collation ? `${native} ${collation.name}` : native;
}

/** Boundaries keep the law only while the key compares as it did, and holds no NULL where it could hold none. */
export async function assertKeyUnchanged(
  { catalog, syntax }: Executor,
  key: NonNullable<Plan['key']>,
  params: Statement['params'],
): Promise<void> {
  const { select, comparedAs: planned, notNull } = key.basis;
  const sql = inlineParameters({ sql: select, params }, syntax);
  const found = (await catalog.describe(shapeOf(sql, syntax.lexicon).text)).map(comparedAs);
  const changed = planned.findIndex((comparison, at) => comparison !== found[at]);
  if (changed >= 0) throw keyChanged(`${key.columns[changed]} was ${planned[changed]} and is now ${found[changed]}`);
  if (!notNull) return;
  const table = await catalog.table(notNull.table);
  const nullable = notNull.columns.find((column) => !table?.notNull.includes(column));
  if (nullable !== undefined) throw keyChanged(`${nullable} can now be NULL`);
}

function keyChanged(change: string): QueryBasketError {
  return new QueryBasketError('SCHEMA_CHANGED', `The key has changed since the query was planned: ${change}.`, {
    remedy: 'Start over from the query.',
  });
}
