import type { Progress } from '@querybasket/core';
import { Option, type Command } from 'commander';
import { withDatabase } from '../database.js';
import { parsePlace, PLACES } from '../destination.js';
import {
  addConcurrencyOption,
  addDatabaseArgument,
  addReadOptions,
  toReadOptions,
  type DatabaseFlags,
  type ReadFlags,
} from '../options.js';
import { addOutputOptions, loadFormat, type OutputFlags } from '../output.js';
import { showProgress } from '../progress.js';
import { readQueries, nameSubdirectories } from '../query.js';
import { usageError } from '../refusal.js';
import { catchSignals } from '../signals.js';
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
  command.addOption(new Option('--resume', 'continue an unfinished run').conflicts('overwrite'));
  addReadOptions(command);
  addConcurrencyOption(command);
  command.action(extract);
}

async function extract(db: string, sql: string[], flags: Flags): Promise<void> {
  const { resume, overwrite } = flags;
  const place = parsePlace(flags.to);
  const names = sql.length > 1 ? nameSubdirectories(sql) : undefined;
  if (names && place.kind !== 'directory')
    throw usageError('Several queries need a directory.', 'End --to in a slash: out/');
  const queries = await readQueries(sql, flags.param);
  const format = await loadFormat(place, flags);

  await withDatabase(db, flags.config, async (database) => {
    const started = performance.now();
    // Progress would be mixed into rows that go to the same screen.
    const display = place.kind === 'stdout' && process.stdout.isTTY ? undefined : showProgress();
    const onProgress = (progress: Progress): void => {
      // Once rows flow even a synchronous driver lets handlers run, and there are temporary files to remove.
      if (progress.rows > 0) catchSignals();
      display?.update(progress);
    };
    const options = { ...toReadOptions(flags), to: await place.open(), format, resume, overwrite, onProgress };
    const named = names && { queries: Object.fromEntries(names.map((name, at) => [name, queries[at]!])) };
    const extracting = named ? database.extract(named, options) : database.extract(queries[0]!, options);
    const summary = await extracting.finally(display?.stop);
    const milliseconds = performance.now() - started;
    if (!('datasets' in summary)) return say(describeExtract(summary, place.name, milliseconds));
    for (const dataset of summary.datasets)
      say(describeExtract(dataset, `${place.name}${dataset.name}/`, milliseconds));
  });
}
