import type { RetryOptions } from '@querybasket/orchestrator';
import { Option, type Command } from 'commander';
import { addRunCommand, openClient, follow, printStatus, type RunFlags } from '../queue/runs.js';

export function addRetry(program: Command): void {
  addRunCommand(program, 'retry', 'run the pages that a failed or cancelled run is missing')
    .addOption(
      new Option('--consistency <mode>', 'read the missing key pages without the original snapshot').choices(['page']),
    )
    .option('--overwrite', 'start over')
    .option('--wait', 'show progress until the run ends')
    .action(retry);
}

async function retry(runId: string, flags: RunFlags & RetryOptions & { wait?: boolean }): Promise<void> {
  const run = (await openClient(flags)).run(runId);
  await run.retry({ consistency: flags.consistency, overwrite: flags.overwrite });
  if (flags.wait) await follow(run);
  if (flags.json || !flags.wait) await printStatus(await run.status(), flags);
}
