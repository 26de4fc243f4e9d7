import type { Statement } from '../contracts/basket.js';
import type { DescribedColumn, Inspection, SourceColumn, Table } from '../contracts/catalog.js';
import type { Executor } from '../contracts/dialect.js';
import { inlineParameters } from '../sql/parameters.js';
import { shapeOf, type Shape } from '../sql/shape.js';
import { textReader } from '../values/index.js';
import { findColumn, schemaOf } from './schema.js';

export interface PlanRequest {
  query: Statement;
  splitSize: number;
  key: readonly string[] | undefined;
  strategy: 'auto' | 'key' | 'physical' | 'offset' | 'stream';
  assumeRepeatable: boolean;
  /** Count rows, as `split` does, rather than estimate. */
  exact: boolean;
  /** How many pages will be read at once, where that is known. */
  readers?: number;
  /** What the consistency allows, and why, as a clause. */
  only?: { pages: 'key' | 'none'; because: string };
}

/** A query that is being split, and what the server says of it. SQL given to it may hold the query's placeholders. */
export interface Subject {
  request: PlanRequest;
  executor: Executor;
  shape: Shape;
  columns: DescribedColumn[];
  schema: SourceColumn[];
  inspection: Inspection;
  /** Where each result row comes straight from a row of one base table. */
  table: Table | undefined;
  /** The positions of the key that the user named. */
  namedKey: number[] | undefined;
  inline(sql: string): string;
  describe(sql: string): Promise<DescribedColumn[]>;
  /** A small result, as text. */
  select(sql: string): Promise<(string | null)[][]>;
}

export async function examine(executor: Executor, request: PlanRequest): Promise<Subject> {
  const { syntax, catalog } = executor;
  const inline = (sql: string): string => inlineParameters({ sql, params: request.query.params }, syntax);
  const shape = shapeOf(request.query.sql, syntax.lexicon);
  const describe = async (sql: string): Promise<DescribedColumn[]> => {
    const described = await catalog.describe(inline(sql));
    // A union, or a subquery in the list, can report a column's origin although it holds other values or NULLs.
    const { combinesQueries, select } = shapeOf(sql, syntax.lexicon);
    return combinesQueries || select?.hasSubquery
      ? described.map((column) => ({ ...column, origin: undefined }))
      : described;
  };

  const columns = await describe(shape.text);
  const schema = schemaOf(columns);
  const namedKey = request.key?.map((name) => findColumn(schema, name, 'key'));
  const inspection = executor.splitRefusal ? {} : await catalog.inspect(inline(shape.text));
  const scans = shape.scan && !inspection.wholeWork && !executor.splitRefusal && request.strategy !== 'stream';
  const table = scans ? await catalog.table(shape.scan!.table) : undefined;

  const select = async (sql: string): Promise<(string | null)[][]> => {
    const rows: (string | null)[][] = [];
    for await (const { batch } of executor.statements.run(inline(sql), [])) {
      const readers = batch.vectors.map(textReader);
      for (let row = 0; row < batch.rowCount; row++) rows.push(readers.map((read) => read(row)));
    }
    return rows;
  };
  return { request, executor, shape, columns, schema, inspection, table, namedKey, inline, describe, select };
}
