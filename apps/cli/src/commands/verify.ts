import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { parsePlace } from '../destination.js';
import { count, size } from '../quantities.js';
import { usageError } from '../refusal.js';
import { describeAge } from '../summary.js';
import { say } from '../terminal.js';

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description("check an extract's files against its manifest")
    .argument('<directory...>', 'a directory that extract wrote')
    .action(async (directories: string[]) => {
      for (const directory of directories) await verifyDirectory(directory);
    });
}

async function verifyDirectory(directory: string): Promise<void> {
  const place = parsePlace(directory);
  if (place.kind !== 'directory') {
    throw usageError(`${place.name} is not a directory.`, 'Give the directory that holds _manifest.json.');
  }
  refuseParent(place.name);
  const { verify } = await import('@querybasket/core');
  const { parts, rows, bytes, readAt } = await verify(await place.open());
  say(`${place.name} is complete and unchanged: ${count(rows, 'row')} in ${count(parts, 'part')} (${size(bytes)}).`);
  say(`  ${describeAge(readAt)}`);
}

/** Without a top manifest nothing records which queries shared a directory, so checking those that are there could pass with one missing. */
function refuseParent(directory: string): void {
  const isOutput = (path: string): boolean => existsSync(join(path, '_manifest.json'));
  if (!existsSync(directory) || isOutput(directory) || existsSync(join(directory, '_querybasket'))) return;
  const outputs = readdirSync(directory)
    .map((name) => `${directory}${name}/`)
    .filter(isOutput);
  if (outputs.length === 0) return;
  throw usageError(`${directory} holds other directories of output.`, `Name each one: ${outputs.join(' ')}`);
}
