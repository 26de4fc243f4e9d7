// `npm install git+…` installs the root package, and npm cannot resolve `workspace:` ranges. So the root has no
// dependencies, and this fills its dist/ with the command and everything that the command needs, at locked versions.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build, install, pnpm, root } from './workspace.js';

/** Left out because npm would obey the ignore files when it packs, and the rest is not needed to run. */
const UNWANTED = new Set(['.npmignore', '.gitignore', '.bin', '.pnpm', 'obj', 'obj.target']);

// `prepare` also runs after a plain install in a checkout. npm sets this only when it is about to pack the directory.
if (process.env.npm_package_resolved) {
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
    filter: (path) => !UNWANTED.has(basename(path)),
  });
}
