import type { Command } from 'commander';
import { addRunCommand, openClient, printStatus, type RunFlags } from '../queue/runs.js';

export function addCancel(program: Command): void {
  addRunCommand(program, 'cancel', 'stop a run on every worker, keeping its finished pages').action(cancel);
}

async function cancel(runId: string, flags: RunFlags): Promise<void> {
  await printStatus(await (await openClient(flags)).run(runId).cancel(), flags);
}
