import { randomUUID } from 'node:crypto';
import type { ExtractOptions } from '../contracts/database.js';
import type { HeldConsistency } from '../contracts/run.js';
import type { Destination } from '../contracts/sink.js';
import type { Batch, Column } from '../contracts/values.js';
import { throwIfAborted } from '../errors.js';
import { formatRecord, type Manifest } from './files/manifest.js';
import { assertVacant, openOutput, readLatestManifest, sealOutput, stopOutput } from './files/output.js';
import { writePage } from './files/parts.js';
import { finishEarlierSwitch, publishOutput } from './files/publish.js';
import { resolveDestination, resolveFormat } from './files/resolve.js';
import { isWritable, writeChunks } from './stream.js';

export interface WriteOptions extends Pick<ExtractOptions, 'to' | 'format' | 'overwrite' | 'signal'> {
  /** For a directory's manifest: the package that made the rows, and the SQL that it was given. */
  source?: { name: string; sql: string };
  consistency?: HeldConsistency;
}

const UNSHARED: HeldConsistency = { mode: 'page', reason: 'The rows come from statements that share no snapshot.' };

/** Writes rows that come from no basket as an extract of one page would be written. It cannot be resumed. */
export async function writeBatches(
  columns: Column[],
  batches: AsyncIterable<Batch>,
  { to, format: given, overwrite = false, signal, source, consistency = UNSHARED }: WriteOptions,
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
  await finishEarlierSwitch(destination);
  if (!overwrite) await assertVacant(destination);
  const runId = randomUUID();
  const described = { format: formatRecord(format), schema: columns, consistency, readAt: new Date().toISOString() };
  const manifest = { version: 1, runId, complete: false, ...described, rows: 0, parts: [], source } satisfies Manifest;
  await openOutput(destination, manifest, overwrite);
  try {
    await writePage({ index: 0, columns, destination, format, runId }, counted());
  } catch (error) {
    await stopOutput(destination, runId).catch(() => undefined);
    throw error;
  }
  return {
    rows,
    bytes: await publishOutput({ destination, manifest: await sealOutput(destination, runId) }, format, signal),
  };
}

/** Clears away what `writeBatches` had written for this source when its process was killed. */
export async function discardUnfinished(destination: Destination, sql: string): Promise<void> {
  const manifest = await readLatestManifest(destination);
  if (manifest && 'parts' in manifest && manifest.source?.sql === sql) await stopOutput(destination, manifest.runId);
}
