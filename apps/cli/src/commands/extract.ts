import type { Database, ExtractOptions, Query } from '@querybasket/core';
import { Option, type Command } from 'commander';
import { withDatabase } from '../database.js';
import { placeOf, PLACES, subdirectoryOf, type Place } from '../destination.js';
import {
  addConcurrencyOption,
  addDatabaseArgument,
  addReadOptions,
  readOptionsOf,
  type DatabaseFlags,
  type ReadFlags,
} from '../options.js';
import { addOutputOptions, loadFormat, type OutputFlags } from '../output.js';
import { showProgress } from '../progress.js';
import { readQueries, subdirectoriesOf } from '../query.js';
import { usageError } from '../refusal.js';
import { catchSignals, interrupted } from '../signals.js';
import { describeExtract } from '../summary.js';
import { say } from '../terminal.js';

interface Flags extends DatabaseFlags, ReadFlags, OutputFlags {
  to: string;
  resume?: boolean;
}

export function addExtract(program: Command): void {
  const command = program.command('extract').description("write a query's rows as Parquet, Arrow, CSV, JSONL or XLSX");
  addDatabaseArgument(command);
  command
    .argument('<sql...>', 'a query, or @file; several files share one snapshot and get a subdirectory each')
    .requiredOption('--to <place>', PLACES);
  addOutputOptions(command);
  command.addOption(new Option('--resume', 'go on with an unfinished run').conflicts('overwrite'));
  addReadOptions(command);
  addConcurrencyOption(command);
  command.action(extract);
}

async function extract(db: string, sql: string[], flags: Flags): Promise<void> {
  const { resume, overwrite, concurrency, consistency = 'auto' } = flags;
  const to = placeOf(flags.to);
  const places = placesFor(sql, to);
  const queries = await readQueries(sql, flags.param);
  const options = { ...readOptionsOf(flags), format: await loadFormat(to, flags), resume, overwrite };

  async function extractAll(database: Database): Promise<void> {
    for (const [index, query] of queries.entries()) await extractOne(database, query, places[index]!, options);
  }

  await withDatabase(db, flags.config, (database) =>
    queries.length === 1 || consistency === 'page'
      ? extractAll(database)
      : database.withSnapshot(extractAll, { queries, consistency, concurrency, signal: interrupted }),
  );
}

function placesFor(sql: readonly string[], to: Place): Place[] {
  if (sql.length === 1) return [to];
  const names = subdirectoriesOf(sql);
  if (to.kind !== 'directory') throw usageError('Several queries need a directory.', 'End --to in a slash: out/');
  return names.map((name) => subdirectoryOf(to, name));
}

async function extractOne(
  database: Database,
  query: Query,
  place: Place,
  options: Omit<ExtractOptions, 'to'>,
): Promise<void> {
  const started = performance.now();
  const to = await place.open();
  // Progress would be mixed into rows that go to the same screen.
  const display = place.kind === 'stdout' && process.stdout.isTTY ? undefined : showProgress();
  const summary = await database
    .extract(query, {
      ...options,
      to,
      onProgress(progress) {
        // Once rows flow even a synchronous driver lets handlers run, and there are temporary files to remove.
        if (progress.rows > 0) catchSignals();
        display?.update(progress);
      },
    })
    .finally(display?.stop);
  say(describeExtract(summary, place.name, performance.now() - started));
}
