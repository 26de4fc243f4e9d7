import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, root } from './workspace.js';

if (existsSync(join(root, 'node_modules'))) {
  install('--loglevel=warn');
} else {
  console.error('Installing dependencies. If better-sqlite3 has to be compiled, this takes a few minutes, once.');
  install();
}
build(...process.argv.slice(2));
