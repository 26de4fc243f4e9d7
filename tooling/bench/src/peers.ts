import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Contender } from './scenario.js';

const run = promisify(execFile);

/** From conda-forge. The first two of each are named in the report. */
const PACKAGES = {
  connectorx: ['connectorx', 'pyarrow'],
  adbc: ['adbc-driver-postgresql', 'pyarrow', 'importlib_resources'],
};
type Peer = keyof typeof PACKAGES;

/** Beside the test servers' programs. */
const CACHE = process.getuid?.() === 0 ? '/var/cache/querybasket' : join(homedir(), '.cache', 'querybasket');

const PRINT_VERSIONS = `import sys, importlib.metadata as m
print(" with ".join(name + " " + m.version(name) for name in sys.argv[1:]))`;

/** How to run peers/read_<peer>.py, installing its environment if need be. A peer that cannot be had is absent. */
export async function pythonPeer(
  peer: Peer,
  args: (output: string) => string[],
): Promise<Pick<Contender, 'command' | 'absent' | 'software'>> {
  const script = fileURLToPath(new URL(`../peers/read_${peer}.py`, import.meta.url));
  const offered = process.env[`QUERYBASKET_BENCH_${peer.toUpperCase()}_PYTHON`];
  const python = offered ?? join(CACHE, peer, 'bin', 'python');
  const command: Contender['command'] = (output) => [python, script, ...args(output)];
  try {
    if (!offered) await install(peer);
    const { stdout } = await run(python, ['-c', PRINT_VERSIONS, ...PACKAGES[peer].slice(0, 2)]);
    return { command, software: [stdout.trim()] };
  } catch (error) {
    console.error(`  ${peer} is not measured: ${(error as Error).message}`);
    return { command, absent: true };
  }
}

async function install(peer: Peer): Promise<void> {
  const prefix = join(CACHE, peer);
  const marker = join(prefix, 'installed');
  if (existsSync(marker)) return;
  console.error(`  installing ${peer} in ${prefix}`);
  await rm(prefix, { recursive: true, force: true });
  await run('micromamba', [
    'create',
    '-qy',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...PACKAGES[peer],
  ]);
  await writeFile(marker, '');
}
