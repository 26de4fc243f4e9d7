import type { Command } from 'commander';
import { addClusterOption, withCluster, type ClusterFlags } from '../cluster.js';
import { withDatabase } from '../database.js';
import {
  addConcurrencyOption,
  addDatabaseArgument,
  addReadOptions,
  toReadOptions,
  type ReadFlags,
} from '../options.js';
import { showProgress } from '../progress.js';
import { count, duration } from '../quantities.js';
import { readQuery } from '../query.js';
import { say } from '../terminal.js';

interface Flags extends ClusterFlags, ReadFlags {
  table: string;
  overwrite?: boolean;
}

export function addDistribute(program: Command): void {
  const command = program
    .command('distribute')
    .description("load a query's rows into a table across a cluster's nodes");
  addDatabaseArgument(command);
  addClusterOption(command);
  command
    .argument('<sql>', 'a query, or @file')
    .requiredOption('--table <name>', "one of the cluster file's tables")
    .option('--overwrite', 'replace the table where it exists');
  addReadOptions(command);
  addConcurrencyOption(command);
  command.action(distribute);
}

async function distribute(db: string, sql: string, flags: Flags): Promise<void> {
  const started = performance.now();
  const { table, overwrite } = flags;
  const query = await readQuery(sql, flags.param);
  const display = showProgress();
  const options = { ...toReadOptions(flags), table, overwrite, onProgress: display.update };
  const { rows, nodes } = await withCluster(flags, (cluster) =>
    withDatabase(db, flags.config, (source) => cluster.distribute(source, query, options)),
  ).finally(display.stop);
  say(`Loaded ${count(rows, 'row')} into ${table} in ${duration(performance.now() - started)}.`);
  for (const share of nodes) say(`  ${share.node}: ${count(share.rows, 'row')}`);
}
