import { tokenise, type FullExecutor, type Syntax } from '@querybasket/core/dialect-kit';
import { unlessRejected } from './link.js';
import { MarkedSql, parameterAt } from './template.js';

/** The marked query, with a value that the planner cannot foresee in place of each parameter. */
export function withUnknownValues(
  sql: string,
  { lexicon, fromNothing = '' }: Syntax,
  parameterTypes: readonly string[] | undefined,
): string {
  // A planner that saw NULL would drop the parts of the query that it could never reach.
  const unknown = (type: string | undefined): string =>
    type ? `CAST((SELECT CAST(NULL AS ${type})${fromNothing}) AS ${type})` : `(SELECT NULL${fromNothing})`;
  const tokens = tokenise(sql, lexicon);
  const counts = tokens.flatMap((token, at) => {
    const before = tokens[tokens[at - 1]?.keyword === ',' ? at - 3 : at - 1]?.keyword;
    return before === 'LIMIT' || before === 'OFFSET' ? [parameterAt(token)] : [];
  });
  // Some engines take nothing but a number or a parameter as a row count.
  return new MarkedSql(sql, lexicon).fill((at) => (counts.includes(at) ? '1' : unknown(parameterTypes?.[at])));
}

/** Why equal parameters might not give equal rows, as a clause. */
export async function whyUnrepeatable({ syntax, catalog }: FullExecutor, sql: string): Promise<string | undefined> {
  if (tokenise(sql, syntax.lexicon).some(({ keyword }) => keyword === ':=')) return 'it sets a variable';
  const inspection = await unlessRejected(catalog.inspect(sql));
  if (!inspection) return 'the server cannot tell whether it is repeatable';
  // Pages must agree on tied rows. Here any choice among them is one that the query alone could make.
  return inspection.tiesOnly ? undefined : inspection.unrepeatable;
}
