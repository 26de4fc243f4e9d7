import { randomUUID } from 'node:crypto';
import type { Plan } from '../contracts/basket.js';
import type { ExtractOptions } from '../contracts/database.js';
import type { Batch, Column } from '../contracts/values.js';
import { throwIfAborted } from '../errors.js';
import { formatRecord, type Manifest } from './manifest.js';
import { assertVacant, finishOutput, openOutput, stopOutput } from './output.js';
import { writePage } from './parts.js';
import { resolveDestination, resolveFormat } from './resolve.js';
import { isWritable, writeChunks } from './stream.js';

export interface WriteOptions extends Pick<ExtractOptions, 'to' | 'format' | 'overwrite' | 'signal'> {
  /** For a directory's manifest: the package that made the rows, and the SQL that it was given. */
  source?: { name: string; sql: string };
}

/** Writes rows that come from no basket as an extract of one page would be written. It cannot be resumed. */
export async function writeBatches(
  columns: Column[],
  batches: AsyncIterable<Batch>,
  { to, format: given, overwrite = false, signal, source = { name: 'rows', sql: '' } }: WriteOptions,
): Promise<{ rows: number; bytes: number }> {
  let rows = 0;
  async function* counted(): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      throwIfAborted(signal);
      rows += batch.rowCount;
      yield batch;
    }
  }
  if (isWritable(to)) {
    const bytes = await writeChunks(to, resolveFormat(given).encode(columns, counted()), signal);
    return { rows, bytes };
  }

  const destination = await resolveDestination(to);
  const format = resolveFormat(given, destination.file);
  if (!overwrite) await assertVacant(destination);
  const manifest: Manifest = {
    version: 1,
    runId: randomUUID(),
    complete: false,
    format: formatRecord(format),
    schema: columns,
    consistency: { mode: 'page', reason: 'The rows come from several statements, each at its own instant.' },
    rows: 0,
    parts: [],
    basket: planOfOnePage(columns, source),
  };
  await openOutput(destination, manifest, overwrite);
  try {
    await writePage({ index: 0, columns, destination, format, runId: manifest.runId }, counted());
  } catch (error) {
    await stopOutput(destination, manifest).catch(() => undefined);
    throw error;
  }
  return { rows, bytes: (await finishOutput(destination, manifest, format)).bytes };
}

function planOfOnePage(columns: readonly Column[], { name, sql }: NonNullable<WriteOptions['source']>): Plan {
  const query = { sql, params: {} };
  return {
    version: 1,
    dialect: name,
    query,
    schema: columns.map((column) => ({ ...column, native: column.type })),
    session: {},
    strategy: 'stream',
    reason: `Written by ${name}.`,
    warnings: [],
    pages: [{ index: 0, ...query }],
  };
}
