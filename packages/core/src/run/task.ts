import type { RecordBatch } from 'apache-arrow';
import type { Task } from '../contracts/database.js';
import type { Batch, Column, Row } from '../contracts/values.js';
import { messageOf, QueryBasketError, throwIfAborted } from '../errors.js';
import { rowReader } from '../values/index.js';
import type { PageJob, TaskWork } from './page.js';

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
  const { toRecordBatch } = await import('../values/arrow.js');
  for await (const batch of batches) yield toRecordBatch(columns, batch);
}

export async function runTask(
  job: PageJob<TaskWork>,
  read: () => AsyncGenerator<Batch>,
  signal: AbortSignal,
): Promise<unknown> {
  const { index, attempt, work } = job;
  const { columns } = job.read;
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
    throw new QueryBasketError('TASK_FAILED', `The task failed on page ${index}: ${messageOf(cause)}`, {
      remedy: 'Mend the task. Its own error is the cause of this one.',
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
