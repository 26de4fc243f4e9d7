import type { Command } from 'commander';
import { addRunCommand, openClient, printStatus, type RunFlags } from '../queue/runs.js';

export function addStatus(program: Command): void {
  addRunCommand(program, 'status', "show a run's state and progress").action(status);
}

async function status(runId: string, flags: RunFlags): Promise<void> {
  await printStatus(await (await openClient(flags)).run(runId).status(), flags);
}
