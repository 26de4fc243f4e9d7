import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRoot, run } from './run.js';

export const HOST = '127.0.0.1';
const START_TIMEOUT_MS = 180_000;

/** Database servers refuse to run as root, so root runs them as `nobody`. */
const owner = isRoot ? { uid: 65534, gid: 65534 } : undefined;

/**
 * Outlives the test process. Each line of its input is the id of the running server, or empty; the input ends when
 * the test process does, however that happens, and the guard then ends the server and removes its directory.
 */
const GUARD = `
while read -r line; do pid=$line; done
if [ -n "$pid" ]; then
  kill -"$2" "$pid"
  for _ in 1 2 3 4 5; do kill -0 "$pid" && sleep 1; done
fi
rm -rf "$1"`;

export interface Launch {
  program: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Rejects until the server takes clients. */
  probe: () => Promise<unknown>;
  /** Asks for a clean shutdown that does not wait for clients. */
  stopSignal: NodeJS.Signals;
}

export function handToServer(path: string): void {
  if (owner) chownSync(path, owner.uid, owner.gid);
}

export function secret(): string {
  return randomBytes(12).toString('hex');
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A temporary directory and the one server that runs in it. Neither outlives this process. */
export class Sandbox {
  readonly directory: string;
  readonly #guard: ChildProcess;
  #launch?: Launch;
  #server?: ChildProcess;

  /** `crashSignal` ends the server and its children at once. */
  constructor(
    name: string,
    private readonly crashSignal: 'SIGKILL' | 'SIGQUIT' = 'SIGKILL',
  ) {
    this.directory = mkdtempSync(join(tmpdir(), `querybasket-${name}-`));
    handToServer(this.directory);
    this.#guard = spawn('sh', ['-c', GUARD, 'guard', this.directory, crashSignal.slice(3)], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#guard.unref();
    (this.#guard.stdin as Socket).unref();
  }

  path(name: string): string {
    return join(this.directory, name);
  }

  /** Writes a file that only the server's user can read, and gives its path. */
  write(name: string, content: string): string {
    writeFileSync(this.path(name), content, { mode: 0o600 });
    handToServer(this.path(name));
    return this.path(name);
  }

  /** Runs a program as the server's user. */
  run(program: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    return run(program, args, { ...owner, cwd: this.directory, env: { HOME: this.directory, ...env } });
  }

  log(): string {
    return readFileSync(this.path('server.log'), 'utf8');
  }

  async start(launch: Launch = this.#launch!): Promise<void> {
    this.#launch = launch;
    const log = openSync(this.path('server.log'), 'a');
    const env = { ...process.env, HOME: this.directory, ...launch.env };
    const server = spawn(launch.program, launch.args, {
      ...owner,
      cwd: this.directory,
      env,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    await once(server, 'spawn');
    server.unref();
    this.#server = server;
    this.#guard.stdin!.write(`${server.pid}\n`);
    server.once('exit', () => {
      this.#server = undefined;
      this.#guard.stdin!.write('\n');
    });
    await this.#ready(launch);
  }

  async #ready({ program, probe }: Launch): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (let pause = 50; ; pause = Math.min(pause * 1.5, 500)) {
      await sleep(pause);
      try {
        await probe();
        return;
      } catch (cause) {
        if (this.#server && Date.now() < deadline) continue;
        const message = `${basename(program)} did not start:\n${this.log()}`;
        await this.remove();
        throw new Error(message, { cause });
      }
    }
  }

  /** Ends the server and keeps its data. */
  async halt(crash: boolean): Promise<void> {
    const server = this.#server;
    if (!server) return;
    server.ref();
    server.kill(crash ? this.crashSignal : this.#launch!.stopSignal);
    await once(server, 'exit');
  }

  async remove(): Promise<void> {
    await this.halt(true);
    if (this.#guard.stdin!.writableEnded) return;
    this.#guard.ref();
    this.#guard.stdin!.end();
    await once(this.#guard, 'exit');
  }
}
