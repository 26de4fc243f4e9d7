import { linkedController } from '../connections/waiting.js';
import type { Query, ReadOptions } from '../contracts/database.js';
import type { Batch, Column } from '../contracts/values.js';
import { countedBatches } from '../run/page.js';
import { pageRead, runInLanes } from '../run/lanes.js';
import { withRun, type Run } from '../run/start.js';
import type { Scope } from '../scope.js';
import { ReadAhead } from './read-ahead.js';

/** A result that is being read. */
export interface Reading {
  run: Run;
  columns: Column[];
  /** In page order. */
  batches: AsyncIterable<Batch>;
  /** Aborted once the reading has failed or been closed. */
  signal: AbortSignal;
  /** Stops what is left, and waits for its connections to close. */
  close(): Promise<void>;
}

/** Pages are read apart from the caller's loop, so that closing the database ends them even if that loop never goes on. */
export async function startReading(scope: Scope, query: Query, options: ReadOptions): Promise<Reading> {
  const stop = linkedController(options.signal);
  const readAhead = new ReadAhead();
  let started: (run: Run) => void;
  const starting = new Promise<Run>((resolve) => (started = resolve));
  const reading = scope.operate({ signal: stop.signal, yields: true }, (operation) =>
    withRun(operation, query, options, async (run) => {
      started(run);
      await runInLanes(run, { inOrder: true }, ({ reader, page, position, ...hooks }) =>
        readAhead.fill(position, countedBatches(reader, pageRead(run, page), hooks), hooks.signal),
      );
      return run;
    }),
  );
  const ended = reading.catch((error: unknown) => stop.abort(error));
  const run = await Promise.race([starting, reading]);

  async function* batches(): AsyncGenerator<Batch> {
    try {
      yield* readAhead.drain(run.plan.pages.length, stop.signal);
    } catch (error) {
      // What stopped the pages is the better error.
      await reading;
      throw error;
    }
    await reading;
  }
  const close = async (): Promise<void> => {
    stop.abort();
    await ended;
  };
  return { run, columns: run.columns, batches: batches(), signal: stop.signal, close };
}
