import { tokenise, type Executor, type Shape } from '@querybasket/core/internal';
import { unlessRejected } from './link.js';
import { MarkedSql } from './template.js';

/** Why equal parameters might not give equal rows, as a clause. */
export async function whyUnrepeatable(
  { syntax, catalog }: Executor,
  shape: Shape,
  parameterTypes: readonly string[] | undefined,
): Promise<string | undefined> {
  const { lexicon, fromNothing = '' } = syntax;
  if (tokenise(shape.text, lexicon).some(({ keyword }) => keyword === ':=')) return 'it sets a variable';
  // A planner that saw NULL would drop the parts of the query that it could never reach.
  const unknown = (type: string | undefined): string =>
    type ? `CAST((SELECT CAST(NULL AS ${type})${fromNothing}) AS ${type})` : `(SELECT NULL${fromNothing})`;
  const sql = new MarkedSql(shape.text, lexicon).fill((at) => unknown(parameterTypes?.[at]));
  const inspection = await unlessRejected(catalog.inspect(sql));
  if (!inspection) return 'the server cannot tell whether it is repeatable';
  // Pages must agree on tied rows. Here any choice among them is one that the query alone could make.
  return inspection.tiesOnly ? undefined : inspection.unrepeatable;
}
