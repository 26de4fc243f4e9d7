import { pathToFileURL } from 'node:url';
import type { RecordBatch } from 'apache-arrow';
import type { Task } from '../contracts/database.js';
import type { Sink, SinkPage } from '../contracts/run.js';
import type { Batch, Column, Row } from '../contracts/values.js';
import { getMessage, QueryBasketError, throwIfAborted } from '../errors.js';
import { rowReader } from '../values/index.js';

interface TaskWork {
  /** A function, or the URL of a module whose default export is one. */
  task: Task | string;
  args: unknown;
}

/** Runs a task on each page, and gives the results. A URL or a path names a module, which can run on threads. */
export function createTaskSink(given: Task | URL | string, args: unknown): Sink<unknown[]> {
  const isPath = typeof given === 'string' && !/^(file|data):/.test(given);
  const work = { task: typeof given === 'function' ? given : String(isPath ? pathToFileURL(given) : given), args };
  return {
    open: () => Promise.resolve(),
    write: taskWriter(work),
    finish: (results) => Promise.resolve(results),
    abort: () => Promise.resolve(),
    recipe: { module: import.meta.url, options: work },
  };
}

export default function taskWriter(work: TaskWork): Sink['write'] {
  return async (page) => ({ result: await runTask(work, page) });
}

export async function* asRows(columns: readonly Column[], batches: AsyncIterable<Batch>): AsyncGenerator<Row, void> {
  for await (const batch of batches) {
    const rowAt = rowReader(columns, batch);
    for (let row = 0; row < batch.rowCount; row++) yield rowAt(row);
  }
}

export async function* asRecordBatches(
  columns: readonly Column[],
  batches: AsyncIterable<Batch>,
): AsyncGenerator<RecordBatch, void> {
  // Loaded late: most threads never need it, and it would double their start-up.
  const { toRecordBatch } = await import('../values/to-arrow.js');
  for await (const batch of batches) yield toRecordBatch(columns, batch);
}

async function runTask(work: TaskWork, { index, attempt, columns, batches: read, signal }: SinkPage): Promise<unknown> {
  let open: AsyncGenerator<Batch> | undefined;
  async function* batches(): AsyncGenerator<Batch> {
    if (open) throw new Error('a page cannot be read twice at once');
    try {
      yield* (open = read());
    } finally {
      open = undefined;
    }
  }
  try {
    const task = typeof work.task === 'string' ? await importTask(work.task) : work.task;
    const page = {
      index,
      attempt,
      rows: () => asRows(columns, batches()),
      batches: () => asRecordBatches(columns, batches()),
    };
    const result = await task(page, { args: work.args, signal });
    // A task that heeds the signal may have returned before it had seen every row.
    throwIfAborted(signal);
    return result;
  } catch (cause) {
    throwIfAborted(signal);
    if (cause instanceof QueryBasketError) throw cause;
    throw new QueryBasketError('TASK_FAILED', `The task failed on page ${index}: ${getMessage(cause)}`, {
      remedy: 'Fix the task. Its own error is the cause of this one.',
      cause,
    });
  } finally {
    await open?.return(undefined);
  }
}

async function importTask(url: string): Promise<Task> {
  const { default: task } = (await import(url)) as { default: unknown };
  if (typeof task !== 'function') throw new Error(`the default export of ${url} is not a function`);
  return task as Task;
}
