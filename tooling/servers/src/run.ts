import { execFile, type ExecFileOptions } from 'node:child_process';
import { basename } from 'node:path';

export const isRoot = process.getuid?.() === 0;

export type RunOptions = Pick<ExecFileOptions, 'cwd' | 'env' | 'uid' | 'gid'> & { input?: string };

/** Runs a program to its end and gives its standard output. `env` adds to this process's environment. */
export function run(program: string, args: string[], { input, env, ...options }: RunOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { ...options, env: { ...process.env, ...env }, maxBuffer: Infinity },
      (error, stdout, stderr) => {
        if (error)
          reject(new Error(`${basename(program)} failed (${error.code ?? error.signal}): ${stderr || stdout}`));
        else resolve(stdout);
      },
    );
    // A program that stops reading early reports why through its exit code.
    child.stdin!.on('error', () => {}).end(input);
  });
}
