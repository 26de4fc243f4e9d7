import type { Command } from 'commander';

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('split, read and extract 123,523 real flights; needs no server')
    .action(async () => (await import('../demo/tour.js')).tour());
}
