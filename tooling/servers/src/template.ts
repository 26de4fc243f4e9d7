import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cache } from './programs.js';
import { run } from './run.js';

/** Raise it after changing how any server is initialised. */
const VERSION = 1;
const starts = new Map<string, number>();

/**
 * Fills the new directory `data` as `initialise` would, by copying its result from an earlier run of `program`, which
 * is several times faster. Copies share an identity and a password, so each server of a process has its own template.
 */
export async function initialiseFromTemplate(
  data: string,
  program: string,
  initialise: () => Promise<unknown>,
): Promise<void> {
  const nth = starts.get(program) ?? 0;
  starts.set(program, nth + 1);
  const key = [VERSION, program, statSync(program).mtimeMs, nth].join('\n');
  const template = join(cache, 'templates', createHash('sha256').update(key).digest('hex').slice(0, 16));
  if (existsSync(template)) return void (await run('cp', ['-Rp', join(template, 'data'), data]));

  await initialise();
  // It fails where the cache is read-only or another test file got there first, and the server needs neither.
  await saveTemplate(data, template).catch(() => undefined);
}

async function saveTemplate(data: string, template: string): Promise<void> {
  mkdirSync(dirname(template), { recursive: true });
  const draft = mkdtempSync(`${template}-`);
  try {
    await run('cp', ['-Rp', data, join(draft, 'data')]);
    renameSync(draft, template);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
