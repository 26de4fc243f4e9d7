import { enclose, tokenise, type Catalog, type Inspection } from '@querybasket/core/dialect-kit';
import { syntax } from './syntax.js';

/** The steps of a plan that give the same rows each time. Limits, samples, windows and aggregates need not. */
const REPEATABLE_STEP =
  /^LOGICAL_(GET|PROJECTION|FILTER|ORDER_BY|UNION|CROSS_PRODUCT|(COMPARISON|ANY|DELIM)_JOIN|\w*CTE\w*|DUMMY_SCAN|\w+_GET)$/;
/** DuckDB lists these as consistent, although they read the clock. */
const CLOCKS = ['current_localtime', 'current_localtimestamp', 'age'];

interface Node {
  type?: unknown;
  qname?: { path: string[] };
}

/** The same for every database, and slow to list. */
let volatile: Set<string> | undefined;

/** Asks DuckDB for the query's plan, in which views and macros are expanded. It reports no indexes. */
export function createCatalog(select: (sql: string) => Promise<string[]>): Catalog {
  return {
    table: async () => undefined,
    async inspect(sql): Promise<Inspection> {
      // In ORDER BY these mean the result's columns, and in a page they would mean the table's.
      if (tokenise(sql, syntax.lexicon).some(({ keyword }) => keyword === '#' || keyword === 'COLUMNS'))
        return { opaque: 'it refers to columns by position or pattern' };
      volatile ??= new Set([
        ...CLOCKS,
        ...(await select("SELECT function_name FROM duckdb_functions() WHERE stability <> 'CONSISTENT'")),
      ]);
      const [plan] = await select(`SELECT json_serialize_plan(${enclose(sql, "'")})`);
      let unrepeatable: string | undefined;
      const { error } = JSON.parse(plan!, (_, node: Node | null) => {
        unrepeatable ??= findObstacle(node ?? {});
        return node;
      }) as { error: boolean };
      return error ? { opaque: 'DuckDB cannot show its plan' } : { unrepeatable };
    },
  };
}

function findObstacle({ type, qname }: Node): string | undefined {
  const name = qname?.path.at(-1) ?? '';
  if (volatile!.has(name)) return `it calls ${name}()`;
  if (type === 'LOGICAL_GET' && name !== 'seq_scan') return `it reads ${name}(), which no snapshot covers`;
  const isStep = typeof type === 'string' && type.startsWith('LOGICAL_');
  return isStep && !REPEATABLE_STEP.test(type) ? `its plan has the step ${type}` : undefined;
}
