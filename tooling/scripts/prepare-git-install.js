// `npm install git+…` installs the root package, and npm cannot resolve `workspace:` ranges. So the root has no
// dependencies, and this fills its dist/ with the command and everything that the command needs, at locked versions.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build, install, pnpm, root } from './workspace.js';

/** Left out because npm would obey the ignore files when it packs, and the rest is not needed to run. */
const UNWANTED = new Set(['.npmignore', '.gitignore', '.bin', '.pnpm', 'obj', 'obj.target']);

/** Types, source maps and C sources are over half of the files, and npm takes most of a minute to pack and unpack them. */
const BUILD_TIME_FILE = /\.([cm]?ts|map|[ach])$/;
/** An optional peer of one of the dashboard's dependencies, which pnpm finds at the root and takes along. */
const COMPILER = /node_modules[/\\]@?typescript$/;

function isNeeded(path) {
  if (UNWANTED.has(basename(path)) || COMPILER.test(path)) return false;
  return !BUILD_TIME_FILE.test(path) || statSync(path).isDirectory();
}

function fillDist() {
  install('--ignore-scripts');
  build('--filter=querybasket...');

  const staging = mkdtempSync(join(tmpdir(), 'querybasket-deploy-'));
  process.once('exit', () => rmSync(staging, { recursive: true, force: true }));
  pnpm(
    '--filter=querybasket',
    'deploy',
    '--prod',
    '--config.inject-workspace-packages=true',
    '--config.node-linker=hoisted',
    staging,
  );

  // Copied, because pnpm makes hard links and npm drops links from a package.
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  cpSync(staging, join(root, 'dist'), {
    recursive: true,
    dereference: true,
    filter: isNeeded,
  });
}

/**
 * Under `--global`, npm's preparatory install in its temporary clone is global too, and leaves a link to the clone
 * where the package is about to be unpacked. The package would vanish with the clone.
 */
function undoGlobalLinkToClone() {
  const globalModules = execFileSync('npm', ['root', '--global'], { encoding: 'utf8' }).trim();
  const installed = join(globalModules, process.env.npm_package_name);
  if (!basename(root).startsWith('git-clone') || !existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// `prepare` also runs after a plain install in a checkout, and in that preparatory install. Only the run just before
// npm packs the directory has work to do.
if (process.env.npm_package_resolved && !process.env._PACOTE_NO_PREPARE_) {
  undoGlobalLinkToClone();
  fillDist();
}
