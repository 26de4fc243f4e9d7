import { randomUUID } from 'node:crypto';
import type { Page } from '../contracts/basket.js';
import type { ExtractOptions, ExtractSummary, Query } from '../contracts/database.js';
import type { Destination, Format } from '../contracts/sink.js';
import { LIMITS } from '../limits.js';
import type { Operation } from '../scope.js';
import { formatRecord, total, withParts, type Manifest } from '../sink/manifest.js';
import { assertVacant, finishOutput, openOutput, stopOutput } from '../sink/output.js';
import type { Part } from '../sink/parts.js';
import { resolveDestination, resolveFormat } from '../sink/resolve.js';
import { assertRowsFit } from '../sink/row-limit.js';
import { pageRead, runInLanes } from './lanes.js';
import type { PageJob } from './page.js';
import { assertSameDatabase, assertStillWanted, continuedConsistency, earlierRun, resumeOptions } from './resume.js';
import type { StartOptions } from './planning.js';
import { withRun, type Run } from './start.js';

export type StoredExtractOptions = StartOptions & Omit<ExtractOptions, 'to'> & { to: string | Destination };

/** An output that is open for commits. */
export interface OpenExtract {
  run: Run;
  destination: Destination;
  format: Format;
  manifest: Manifest;
  /** Those not finished by an earlier run. */
  pages: Page[];
}

export function extractToStore(
  operation: Operation,
  query: Query,
  options: StoredExtractOptions,
): Promise<ExtractSummary> {
  return withOpenExtract(operation, query, options, ({ run, destination, format, manifest, pages }) => {
    let committed = manifest.rows;
    return runInLanes(
      run,
      { pages, rowsDone: manifest.rows, overlap: true },
      async ({ reader, page, number, ...hooks }) => {
        const job = writeJob(run, page, { destination, format, runId: manifest.runId, splitSize: options.splitSize });
        let counted = 0;
        const onRows = (count: number): void => {
          counted += count;
          hooks.onRows(count);
        };
        const rows = total((await reader.run({ ...job, attempt: number }, { ...hooks, onRows })) as Part[], 'rows');
        // An attempt that finds an earlier one's commit reads nothing.
        if (rows !== counted) hooks.onRows(rows - counted);
        if (destination.file !== undefined) assertRowsFit(format, (committed += rows));
      },
    );
  });
}

export function writeJob(
  run: Pick<Run, 'plan' | 'columns'>,
  page: Page,
  { splitSize, ...output }: { destination: Destination; format: Format; runId: string; splitSize?: number },
): PageJob {
  // One stream has no pages to size, so the split size goes to its parts.
  const partRows = run.plan.strategy === 'stream' ? splitSize : undefined;
  const batchRows = partRows ? Math.ceil(partRows / Math.ceil(partRows / LIMITS.batchRows)) : undefined;
  return {
    index: page.index,
    attempt: 1,
    read: pageRead(run, page, batchRows),
    work: { kind: 'write', ...output, partRows },
  };
}

/** Has `writePages` commit what is missing, and ends the output either way. */
export async function withOpenExtract(
  operation: Operation,
  query: Query,
  options: StoredExtractOptions,
  writePages: (extract: OpenExtract) => Promise<void>,
): Promise<ExtractSummary> {
  const opened = await openExtract(operation, query, options, (extract) =>
    writePages(extract).catch(async (error: unknown) => {
      // If this fails too, as on a full disk, the commits remain and a resume finds them.
      await stopOutput(extract.destination, extract.manifest).catch(() => undefined);
      throw error;
    }),
  );
  const { manifest, bytes } = opened.manifest.complete
    ? { manifest: opened.manifest, bytes: total(opened.manifest.parts, 'bytes') }
    : await finishOutput(opened.destination, opened.manifest, opened.format);
  return summaryOf(manifest, bytes, opened.resumedPages);
}

/**
 * Plans or resumes an extract, and holds its instant while `writePages` runs. That is not called where no page is
 * missing. The output is left open, unless its manifest is complete already.
 */
export async function openExtract(
  operation: Operation,
  query: Query,
  options: StoredExtractOptions,
  writePages: (extract: OpenExtract) => Promise<void>,
): Promise<Pick<OpenExtract, 'destination' | 'format' | 'manifest'> & { resumedPages: number }> {
  const destination = await resolveDestination(options.to);
  const format = resolveFormat(options.format, destination.file);
  const found = options.resume ? await earlierRun(operation, query, options, destination, format) : undefined;
  const overwrite = options.overwrite || found?.overwrite || undefined;
  if (!overwrite) await assertVacant(destination, found !== undefined);
  const earlier = found?.parts.length ? found : undefined;
  const finished = new Set(earlier?.parts.map(({ page }) => page));

  const write = async (run: Run): Promise<Manifest> => {
    const { held } = run.instant;
    if (earlier) assertSameDatabase(destination, earlier, run.plan.database);
    const manifest = withParts(
      {
        version: 1,
        runId: randomUUID(),
        complete: false,
        overwrite: destination.file === undefined ? undefined : overwrite,
        format: formatRecord(format),
        schema: run.columns,
        consistency: earlier ? continuedConsistency(earlier, held, options.consistency) : held,
        rows: 0,
        parts: [],
        basket: run.plan,
      },
      earlier?.parts ?? [],
    );
    await openOutput(destination, manifest, found !== undefined || options.overwrite === true);
    const pages = run.plan.pages.filter(({ index }) => !finished.has(index));
    await writePages({ run, destination, format, manifest, pages });
    return manifest;
  };

  // Inside withSnapshot even a finished output is checked, as the other queries are about to be read at this instant.
  const nothingLeft = earlier?.basket.pages.every(({ index }) => finished.has(index)) && !operation.scope.snapshot;
  if (nothingLeft) {
    await assertStillWanted(operation, destination, earlier!, options);
    if (!earlier!.complete) await openOutput(destination, earlier!, true);
  }
  // A failure shows again where the format is used.
  format.preload?.().catch(() => undefined);
  const starting = { ...resumeOptions(options, earlier), lightWork: format.light };
  const manifest = nothingLeft ? earlier! : await withRun(operation, earlier?.basket ?? query, starting, write);
  return { destination, format, manifest, resumedPages: finished.size };
}

export function summaryOf(
  { basket, consistency, rows }: Pick<Manifest, 'basket' | 'consistency' | 'rows'>,
  bytes: number,
  resumedPages: number,
): ExtractSummary {
  return {
    rows,
    bytes,
    pages: basket.pages.length,
    resumedPages,
    strategy: basket.strategy,
    reason: basket.reason,
    consistency: consistency.mode,
    consistencyReason: consistency.reason,
  };
}
