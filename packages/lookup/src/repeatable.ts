import { tokenise, type Executor, type Lexicon, type Shape, type Token } from '@querybasket/core/internal';
import { unlessRejected } from './link.js';
import { MarkedSql, parameterAt } from './template.js';

const LIMIT_OPENERS = new Set(['LIMIT', 'OFFSET', 'FETCH']);
const LIMIT_WORDS = new Set([...LIMIT_OPENERS, ...'FIRST NEXT ROW ROWS ONLY WITH TIES ALL ,'.split(' ')]);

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
  const sql = new MarkedSql(withoutLimits(shape.text, lexicon), lexicon).fill((at) => unknown(parameterTypes?.[at]));
  const inspection = await unlessRejected(catalog.inspect(sql));
  return inspection ? inspection.unrepeatable : 'the server cannot tell whether it is repeatable';
}

/** A limit troubles pages, which must agree on tied rows. Here any choice among them is one that the query could make. */
function withoutLimits(sql: string, lexicon: Lexicon): string {
  const tokens = tokenise(sql, lexicon);
  const belongs = (token: Token | undefined): boolean =>
    !!token && (token.kind === 'number' || LIMIT_WORDS.has(token.keyword) || parameterAt(token) !== undefined);
  let result = '';
  let copied = 0;
  for (let at = 0; at < tokens.length; at++) {
    const first = at;
    if (!LIMIT_OPENERS.has(tokens[first]!.keyword)) continue;
    while (belongs(tokens[at + 1])) at++;
    if (at === first || (tokens[at + 1] && tokens[at + 1]!.keyword !== ')')) continue;
    result += sql.slice(copied, tokens[first]!.start);
    copied = tokens[at]!.end;
  }
  return result + sql.slice(copied);
}
