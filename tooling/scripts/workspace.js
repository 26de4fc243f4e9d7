import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

const manifestOf = (directory) => JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));

/** Every package of the workspace, with `path` relative to its root. */
export function packagesOf(workspace = root) {
  return ['packages', 'apps', 'tooling']
    .flatMap((group) => readdirSync(join(workspace, group)).map((name) => `${group}/${name}`))
    .filter((path) => existsSync(join(workspace, path, 'package.json')))
    .map((path) => ({ path, directory: join(workspace, path), manifest: manifestOf(join(workspace, path)) }));
}

/** The arguments that make npm run the workspace's version of pnpm, fetching it if need be. */
export function pnpmThroughNpm(args) {
  const { packageManager } = manifestOf(root);
  return ['exec', '--yes', '--prefer-offline', '--no-global', `--package=${packageManager}`, '--', 'pnpm', ...args];
}

/** Runs pnpm at the root and exits if it fails. Its output goes to stderr, leaving stdout to the command that follows. */
export function pnpm(...args) {
  const { status, error } = spawnSync('npm', pnpmThroughNpm(args), {
    cwd: root,
    stdio: ['ignore', 2, 2],
    // `npm install --global git+…` passes its flag down through the environment.
    env: { ...process.env, npm_config_global: 'false', TURBO_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' },
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export function install(...flags) {
  pnpm(
    'install',
    '--frozen-lockfile',
    '--prod=false',
    '--config.confirm-modules-purge=false',
    '--config.update-notifier=false',
    ...flags,
  );
}

export function build(...flags) {
  pnpm('exec', 'turbo', 'run', 'build', '--output-logs=errors-only', ...flags);
}
