import type { DatasetsSummary, ExtractOptions, ExtractSummary, Queries, Query } from '../contracts/database.js';
import { invalidOption } from '../errors.js';
import { resolveFormat } from '../sinks/files/resolve.js';
import { createFileSink } from '../sinks/files/sink.js';
import { isWritable } from '../sinks/stream.js';
import { summarise } from '../sinks/summary.js';
import { writeBatches } from '../sinks/write-batches.js';
import type { Scope } from '../source/scope.js';
import { executeRun, singleQuery } from './engine.js';
import { startReading } from './read.js';

export async function extractQuery(scope: Scope, query: Query, options: ExtractOptions): Promise<ExtractSummary> {
  const { to } = options;
  if (!isWritable(to)) return (await extractToFiles(scope, singleQuery(query), options))[0]!;
  if (options.resume) throw invalidOption('Output to a stream cannot be resumed.', 'Write to a directory or a file.');
  const format = resolveFormat(options.format);
  const reading = await startReading(scope, query, options);
  try {
    const { plan, columns, batches, signal } = reading;
    return summarise({
      ...plan,
      ...plan.datasets[0]!,
      ...(await writeBatches(columns, batches, { to, format, signal })),
    });
  } finally {
    await reading.close();
  }
}

export async function extractQueries(
  scope: Scope,
  { queries }: Queries,
  options: ExtractOptions,
): Promise<DatasetsSummary> {
  const named = new Map(Object.entries(queries ?? {}));
  if (named.size === 0 || named.has(''))
    throw invalidOption('There are no queries, or one has no name.', "Pass { queries: { orders: 'SELECT …' } }.");
  if (isWritable(options.to)) throw invalidOption('Several queries need a directory.', 'Pass one such as out/.');
  const summaries = await extractToFiles(scope, named, options);
  const datasets = [...named.keys()].map((name, at) => ({ name, ...summaries[at]! }));
  const sum = (field: 'rows' | 'bytes' | 'pages' | 'resumedPages'): number =>
    datasets.reduce((total, dataset) => total + dataset[field], 0);
  const { consistency, consistencyReason, readAt } = datasets[0]!;
  const totals = { rows: sum('rows'), bytes: sum('bytes'), pages: sum('pages'), resumedPages: sum('resumedPages') };
  return { ...totals, consistency, consistencyReason, readAt, datasets };
}

function extractToFiles(
  scope: Scope,
  queries: ReadonlyMap<string, Query>,
  options: ExtractOptions,
): Promise<ExtractSummary[]> {
  return scope.operate({ signal: options.signal }, async (operation) => {
    const sink = await createFileSink({
      ...options,
      to: options.to as string,
      signal: operation.signal,
      datasets: [...queries.keys()],
    });
    return executeRun(operation, { queries, options, sink });
  });
}
