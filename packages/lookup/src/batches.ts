import { setTimeout as delay } from 'node:timers/promises';
import { BatchBuilder, setValue } from '@querybasket/core/dialect-kit';
import {
  linkedController,
  type Batch,
  type Column,
  type ColumnType,
  type Database,
  type Value,
} from '@querybasket/core/engine';
import { commonType } from './expression/typing.js';
import type { Field } from './fields.js';
import { checkOptions, type LookupOptions, type LookupSummary } from './options.js';
import type { Shaper } from './outputs.js';
import { emptySummary, runLookup, type Job } from './run.js';

/** Outputs that are held back to settle the types that only values show. */
const SAMPLE_ROWS = 1_000;
const SAMPLE_MS = 1_000;

export interface BatchedLookup {
  columns: Column[];
  batches: AsyncIterable<Batch>;
  summary: LookupSummary;
  close(): Promise<void>;
}

/**
 * A lookup whose outputs have one schema, for writing. Where a reader is waiting, `prompt` gives a batch for each
 * statement. Otherwise batches are full, as a columnar file wants.
 */
export async function lookupBatches<Input>(
  database: Database,
  sql: string,
  open: Job<Input, unknown>['open'],
  options: Omit<LookupOptions<Input>, 'output'> & { output?: readonly string[] },
  prompt: boolean,
): Promise<BatchedLookup> {
  checkOptions(options);
  const summary = emptySummary();
  const shapes: Field[][] = [];
  const shaper: Shaper<Value[]> = ({ fields, readers }) => {
    if (shapes.length < SAMPLE_ROWS) shapes.push(fields);
    return (input, result) => readers.map((read) => read(input, result) as Value);
  };
  const stop = linkedController(options.signal);
  const chunks = runLookup({ database, sql, open, options: { ...options, signal: stop.signal }, shaper, summary });
  const close = async (): Promise<void> => {
    stop.abort();
    await chunks.return();
  };

  const first = await chunks.next().catch((error: unknown) => (stop.abort(), Promise.reject(error as Error)));
  const held = first.value ?? [];
  let pending: ReturnType<typeof chunks.next> | undefined;
  const patience = prompt ? [delay(SAMPLE_MS, undefined, { ref: false })] : [];
  const unsettled = (): boolean => shapes.length > 1 || shapes.flat().some(({ type }) => !type);
  while (!first.done && !options.allowWrites && unsettled() && held.length < SAMPLE_ROWS) {
    pending = chunks.next();
    const next = await Promise.race([pending, ...patience]).catch(() => undefined);
    if (!next?.value) break;
    for (const row of next.value) held.push(row);
    pending = undefined;
  }
  const columns = (shapes[0] ?? []).map(({ name }, at) => ({
    name,
    type: settle(shapes.map((fields) => fields[at]!.type)),
  }));

  async function* batches(): AsyncGenerator<Batch> {
    const builder = new BatchBuilder(columns);
    function* add(rows: readonly Value[][]): Generator<Batch> {
      for (const values of rows) {
        const row = builder.addRow();
        for (let at = 0; at < values.length; at++) setValue(builder.vectors[at]!, row, values[at] as Value);
        if (builder.isFull()) yield builder.finish();
      }
      if (prompt && builder.rowCount > 0) yield builder.finish();
    }
    yield* add(held.splice(0));
    yield* add((await pending)?.value ?? []);
    for await (const rows of chunks) yield* add(rows);
    if (builder.rowCount > 0) yield builder.finish();
  }
  return { columns, batches: batches(), summary, close };
}

function settle(types: readonly (ColumnType | undefined)[]): ColumnType {
  const type = commonType(types.filter((each) => each !== undefined));
  return type === 'null' || type === undefined ? 'text' : type;
}
