import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '@querybasket/scripts';

/** A user's environment: without what `npm test` adds, through which the checkout's packages could be found. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_PATH|npm_package_.*|npm_config_(local_|global_)?prefix)$/.test(name),
    ),
  ),
  FORCE_COLOR: undefined,
  NO_COLOR: '1',
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((directory) => !directory.startsWith(root))
    .join(delimiter),
};

export async function run(cwd: string, program: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause: error });
  }
}

/** An empty CommonJS project outside the checkout. */
export function newProject() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'querybasket-project-')));
  writeFileSync(join(directory, 'package.json'), '{ "private": true }');
  return directory;
}
