import type { Writable } from 'node:stream';
import type { ExtractOptions, ExtractSummary, Query } from '../contracts/database.js';
import { invalidOption } from '../options.js';
import { startReading } from '../read/read.js';
import type { Scope } from '../scope.js';
import { resolveFormat } from '../sink/resolve.js';
import { writeBatches } from '../sink/write-batches.js';
import { summaryOf } from './extract.js';

export async function extractToStream(
  scope: Scope,
  query: Query,
  options: ExtractOptions,
  to: Writable,
): Promise<ExtractSummary> {
  if (options.resume) throw invalidOption('Output to a stream cannot be resumed.', 'Write to a directory or a file.');
  const format = resolveFormat(options.format);
  const reading = await startReading(scope, query, options);
  try {
    const { rows, bytes } = await writeBatches(reading.columns, reading.batches, {
      to,
      format,
      signal: reading.signal,
    });
    return summaryOf({ basket: reading.run.plan, consistency: reading.run.instant.held, rows }, bytes, 0);
  } finally {
    await reading.close();
  }
}
