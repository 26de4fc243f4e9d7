import type { Statement } from '../contracts/basket.js';
import type { ReadOptions } from '../contracts/database.js';
import type { Row } from '../contracts/values.js';
import { LIMITS } from '../limits.js';
import { outputColumns } from '../plan/schema.js';
import type { Operation } from '../source/scope.js';
import { toRows } from '../values/index.js';
import { withReader } from './source.js';

export function fetchRows(operation: Operation, query: Statement, { types }: ReadOptions): Promise<Row[]> {
  return withReader(operation, { queries: [query] }, async (reader) => {
    const schema = await reader.describe(query, operation.signal);
    const columns = outputColumns(schema, types);
    const rows: Row[][] = [];
    const read = { page: query, schema, columns, batchRows: LIMITS.batchRows };
    for await (const batch of reader.batches(read, operation.signal)) rows.push(toRows(columns, batch));
    return rows.flat();
  });
}
