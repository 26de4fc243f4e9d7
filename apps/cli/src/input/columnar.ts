import type { FileHandle } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { uniqueNames } from '@querybasket/core/engine';
import { getMessage, valueReader } from '@querybasket/core/sink-kit';
import { fromRecordBatch } from '@querybasket/core/arrow';
import { invalidInput } from '@querybasket/lookup/internal';
import { RecordBatchReader, type RecordBatch } from 'apache-arrow';
import type { Entry, InputFile } from './entry.js';

export async function readColumnar(batches: AsyncGenerator<RecordBatch, void>): Promise<InputFile | undefined> {
  const first = await batches.next();
  if (first.done) return undefined;
  const { columns } = fromRecordBatch(first.value.slice(0, 0));
  const names = uniqueNames(columns.map(({ name }) => name));

  async function* entries(): AsyncGenerator<Entry> {
    let number = 0;
    try {
      for (let next: IteratorResult<RecordBatch> = first; !next.done; next = await batches.next()) {
        const { batch } = fromRecordBatch(next.value);
        const readers = batch.vectors.map(valueReader);
        for (let row = 0; row < batch.rowCount; row++)
          yield { number: ++number, cells: readers.map((read) => read(row)) };
      }
    } finally {
      await batches.return();
    }
  }
  return { fields: columns.map(({ type }, at) => ({ name: names[at]!, type })), entries: entries(), unit: 'row' };
}

/** A file is read by its footer, a batch at a time. */
export async function* readArrow(source: FileHandle | Readable): AsyncGenerator<RecordBatch, void> {
  try {
    yield* await RecordBatchReader.from(source as FileHandle);
  } catch (error) {
    throw invalidInput(
      `The input cannot be read as Arrow: ${getMessage(error)}`,
      'Check the file, and --input-format.',
      error,
    );
  }
}
