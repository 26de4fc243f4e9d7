import type { Command } from 'commander';
import { placeOf } from '../destination.js';
import { count, size } from '../quantities.js';
import { usageError } from '../refusal.js';
import { say } from '../terminal.js';

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description("check an extract's files against its manifest")
    .argument('<directory>', 'a directory that extract wrote')
    .action(verifyDirectory);
}

async function verifyDirectory(directory: string): Promise<void> {
  const place = placeOf(directory);
  if (place.kind !== 'directory') {
    throw usageError(`${place.name} is not a directory.`, 'Give the directory that holds _manifest.json.');
  }
  const { verify } = await import('@querybasket/core');
  const { parts, rows, bytes } = await verify(await place.open());
  say(`${place.name} is complete and unchanged: ${count(rows, 'row')} in ${count(parts, 'part')} (${size(bytes)}).`);
}
