import type { Database } from '@querybasket/core';
import {
  invalidOption,
  linkedController,
  QueryBasketError,
  scopeOf,
  toPlainError,
  type Executor,
  type LocalReader,
  type Writing,
} from '@querybasket/core/internal';

export type Databases = Readonly<Record<string, Database>>;

/** What every part of a join works with. */
export interface Context {
  nodes: Databases;
  signal: AbortSignal;
  warn(message: string): void;
  /** Pages read at once from each node. */
  concurrency?: number;
  /** Read-only connections that stay open, by node. */
  kept?: Map<string, LocalReader>;
}

export function databaseOf({ nodes }: Context, node: string): Database {
  if (Object.hasOwn(nodes, node)) return nodes[node]!;
  throw invalidOption(`There is no database for the node ${node}.`, `Give one under that name: --db ${node}=URL.`);
}

/** Lends a connection. It outlasts `Database.close`, so that scratch tables can still be dropped. */
export async function withExecutor<Result>(
  context: Context,
  node: string,
  work: (executor: Executor) => Promise<Result>,
  writable = false,
): Promise<Result> {
  const { signal } = context;
  const { connections } = scopeOf(databaseOf(context, node));
  try {
    const kept = writable ? undefined : context.kept;
    const reader = kept?.get(node) ?? (await connections.openLocal({ signal, patient: false }, { writable }));
    kept?.set(node, reader);
    return await reader
      .cancellable(signal, () => work(reader.executor))
      .finally(() => (kept ? undefined : reader.close()));
  } catch (error) {
    throw atNode(node, error);
  }
}

/** For a run of short questions, one at a time to each node: opening a connection costs more than most of them. */
export async function keepingConnections<Result>(
  context: Context,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const kept = new Map<string, LocalReader>();
  try {
    return await work({ ...context, kept });
  } finally {
    await Promise.all([...kept.values()].map((reader) => reader.close()));
  }
}

export function withWriting<Result>(
  context: Context,
  node: string,
  work: (writing: Writing, executor: Executor) => Promise<Result>,
): Promise<Result> {
  const write = (executor: Executor): Promise<Result> => {
    if (executor.writing) return work(executor.writing, executor);
    throw new QueryBasketError('PERMISSION_DENIED', 'This engine cannot be written to.', {
      remedy: 'Use another node.',
    });
  };
  return withExecutor(context, node, write, true);
}

export function atNode(node: string, error: unknown): unknown {
  if (!(error instanceof QueryBasketError) || error.code === 'CANCELLED') return error;
  const { code, message, ...details } = toPlainError(error);
  return new QueryBasketError(code, `On ${node}: ${message}`, { ...details, cause: error });
}

/** Works on all items at once. The first failure stops the others, and is thrown once they have ended. */
export async function together<Item, Result>(
  context: Context,
  items: readonly Item[],
  work: (item: Item, context: Context, at: number) => Promise<Result>,
): Promise<Result[]> {
  const stop = linkedController(context.signal);
  const failures: unknown[] = [];
  const results = await Promise.all(
    items.map((item, at) =>
      work(item, { ...context, signal: stop.signal }, at).catch((error: unknown) => {
        failures.push(error);
        stop.abort();
      }),
    ),
  );
  stop.abort();
  if (failures.length > 0) throw failures[0];
  return results as Result[];
}
