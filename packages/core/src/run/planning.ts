import type { Dataset, Sink } from '../contracts/run.js';
import { resumeMismatch } from '../errors.js';
import { isPlan } from '../plan/basket.js';
import { outputColumns } from '../plan/schema.js';
import type { Reader } from '../source/reader.js';
import type { Run } from './engine.js';
import { warn, type RunOptions } from './options.js';
import { combineConsistency, isFinished, type Wanted } from './resume.js';
import type { Source } from './source.js';
import { needsThreads } from './threads.js';

/** Plans each query, or checks its basket, and readies the readers that the pages need. */
export async function planRun(
  source: Source,
  wanted: readonly Wanted[],
  options: RunOptions,
  sink: Sink,
): Promise<Pick<Run, 'plan' | 'readers' | 'threaded'>> {
  const datasets: Dataset[] = [];
  await source.withPlanner(async (reader) => {
    for (const dataset of wanted) datasets.push(await planDataset(source, reader, dataset, options));
  });
  const unfinished = datasets.filter((_, at) => !isFinished(wanted[at]!)).map(({ basket }) => basket);
  const threaded = options.threads ?? needsThreads(unfinished, options, sink, source.connections.dialect);
  const readers = await source.lend(unfinished, threaded);
  const consistency = combineConsistency(wanted, readers.held, options.consistency);
  const times = [readers, ...wanted.flatMap(({ earlier }) => earlier ?? [])].map(({ readAt }) => readAt);
  const readAt = times.includes(undefined) ? undefined : times.sort()[0];
  return { plan: { datasets, consistency, readAt }, readers, threaded };
}

async function planDataset(
  { only, signal }: Source,
  reader: Reader,
  wanted: Wanted,
  options: RunOptions,
): Promise<Dataset> {
  const { name, from, earlier } = wanted;
  // A finished dataset is not read again, but must not pass for an extract of another database.
  const basket = isPlan(from)
    ? { ...from, database: await (isFinished(wanted) ? reader.identity(signal) : reader.check(from, signal)) }
    : await reader.plan({ ...from, only }, signal);
  if (earlier?.basket.database !== undefined && earlier.basket.database !== basket.database)
    throw resumeMismatch(earlier.location, 'database');
  if (!isPlan(from)) basket.warnings.forEach((warning) => warn(options, warning));
  const { keptPages = [], keptRows = 0 } = earlier ?? {};
  return { name, basket, columns: outputColumns(basket.schema, options.types), keptPages, keptRows };
}
