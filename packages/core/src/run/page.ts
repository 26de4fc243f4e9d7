import type { PageRead, Reader } from '../connections/reader.js';
import { isCloneable, rebuild } from '../connections/recipe.js';
import type { Task } from '../contracts/database.js';
import type { Destination, Format, Recipe } from '../contracts/sink.js';
import type { Batch } from '../contracts/values.js';
import { writePage, type PageOutput } from '../sink/parts.js';
import { runTask } from './task.js';

export interface WriteWork<Where = Destination, How = Format> extends PageOutput<Where, How> {
  kind: 'write';
}

export interface TaskWork {
  kind: 'task';
  /** A function, or the URL of a module whose default export is one. */
  task: Task | string;
  args: unknown;
}

export interface PageJob<Work = WriteWork | TaskWork> {
  index: number;
  attempt: number;
  read: PageRead;
  work: Work;
}

export type PackedJob = PageJob<WriteWork<Recipe, Recipe> | TaskWork>;

export interface PageHooks {
  signal: AbortSignal;
  onRows?: (count: number) => void;
  /** The reader is free again, although the page is not yet finished. A thread does not say. */
  onRead?: () => Promise<void>;
}

/** Runs one page, wherever it runs. Gives its committed parts, or its task's result. */
export function runPage(reader: Pick<Reader, 'batches'>, job: PageJob, hooks: PageHooks): Promise<unknown> {
  const { work } = job;
  const batches = (): AsyncGenerator<Batch> => countedBatches(reader, job.read, hooks);
  return work.kind === 'write'
    ? writePage({ ...work, index: job.index, columns: job.read.columns }, batches())
    : runTask({ ...job, work }, batches, hooks.signal);
}

export async function* countedBatches(
  reader: Pick<Reader, 'batches'>,
  read: PageRead,
  hooks: PageHooks,
): AsyncGenerator<Batch> {
  for await (const batch of reader.batches(read, hooks.signal)) {
    hooks.onRows?.(batch.rowCount);
    yield batch;
  }
  await hooks.onRead?.();
}

/** Undefined where the job holds something that only this thread has. */
export function packJob({ work, ...job }: PageJob): PackedJob | undefined {
  const packed =
    work.kind === 'write' ? { ...work, destination: work.destination.recipe, format: work.format.recipe } : work;
  return isCloneable(packed) ? { ...job, work: packed } : undefined;
}

export async function unpackJob({ work, ...job }: PackedJob): Promise<PageJob> {
  if (work.kind === 'task') return { ...job, work };
  const [destination, format] = await Promise.all([
    rebuild<Destination>(work.destination),
    rebuild<Format>(work.format),
  ]);
  return { ...job, work: { ...work, destination, format } };
}
