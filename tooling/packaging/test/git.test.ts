import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@querybasket/scripts';
import { afterAll, beforeAll, describe } from 'vitest';
import { itIsAWorkingCommand } from './command.js';
import { newProject, run } from './project.js';

/** Long enough to compile better-sqlite3 on a busy machine, should pnpm's store have no build of it. */
const INSTALL_TIMEOUT_MS = 1_800_000;

/** A repository of the working tree as it is now, so that uncommitted changes are tested too. */
async function commitWorkingTree(repository: string) {
  const files = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await run(repository, 'git', 'init', '--quiet');
  await run(repository, 'git', 'add', '.');
  await run(
    repository,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '--quiet',
    '--message=test',
  );
}

const repository = newProject();
beforeAll(() => commitWorkingTree(repository));
afterAll(() => rmSync(repository, { recursive: true }));

/** The first install compiles every package, and the second takes the results from here. */
const buildCache = join(repository, '.git/turbo');

describe.each(['locally', 'globally'])('installed from git %s', (how) => {
  const project = newProject();
  const flags = how === 'globally' ? ['--global', `--prefix=${project}`] : [];
  afterAll(() => rmSync(project, { recursive: true }));
  beforeAll(async () => {
    const install = ['npm', 'install', ...flags, '--prefer-offline', `git+file://${repository}`];
    await run(project, 'env', `TURBO_CACHE_DIR=${buildCache}`, ...install);
  }, INSTALL_TIMEOUT_MS);

  itIsAWorkingCommand(project, how === 'globally' ? 'bin' : 'node_modules/.bin');
});
