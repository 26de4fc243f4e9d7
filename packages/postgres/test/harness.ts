import { toRows, textReader, type Executor, type OpenOptions } from '@querybasket/core/dialect-kit';
import { parseConnection, dialect } from '@querybasket/postgres/internal';
import { startPostgres, type PostgresOptions, type SqlServer } from '@querybasket/servers';
import { afterEach, beforeAll, expect } from 'vitest';

/** A server for the enclosing suite, and executors that are closed after each test. */
export function useServer(setup: string, options?: PostgresOptions) {
  const opened: Executor[] = [];
  const context = {
    server: undefined as unknown as SqlServer,
    sql: async (text: string) => (await context.server.sql(text)).replace(/\n$/, ''),
    until: (text: string, value: string) => expect.poll(() => context.sql(text), { timeout: 60_000 }).toBe(value),
    async open(given: Partial<OpenOptions> = {}, connection?: Parameters<typeof parseConnection>[0]) {
      const executor = await dialect.open(parseConnection(connection ?? context.server.url), { session: {}, ...given });
      opened.push(executor);
      return executor;
    },
  };
  beforeAll(async () => {
    context.server = await startPostgres(options);
    await context.server.sql(setup);
    return context.server.stop;
  });
  afterEach(() => Promise.all(opened.splice(0).map((executor) => executor.close())));
  return context;
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function read(executor: Executor, sql: string) {
  const columns = await executor.describe(sql);
  const batches = await collect(executor.stream(sql, columns, 1000));
  const byPosition = columns.map(({ type }, at) => ({ name: `c${at}`, type }));
  return {
    columns,
    batches,
    values: batches.flatMap((batch) => toRows(byPosition, batch)).map((row) => Object.values(row)),
    texts: batches.flatMap(({ rowCount, vectors }) =>
      Array.from({ length: rowCount }, (_, row) => vectors.map((vector) => textReader(vector)(row))),
    ),
  };
}

export async function scalar(executor: Executor, sql: string) {
  return (await read(executor, sql)).values[0]![0];
}
