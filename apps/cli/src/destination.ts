import { statSync } from 'node:fs';
import { sep } from 'node:path';
import type { Writable } from 'node:stream';
import type { Destination } from '@querybasket/core';
import { usageError } from './refusal.js';

/** The help for `--to`. */
export const PLACES = 'a directory (out/), a file, an s3:// URL, or - for stdout';

/** What `--to` names. */
export type Place = {
  /** For messages. A directory's ends in a slash. */
  name: string;
} & (
  | { kind: 'directory' | 'file'; open: () => Promise<string | Destination> }
  | { kind: 'stdout'; open: () => Promise<Writable> }
);

export function parsePlace(to: string): Place {
  if (to === '-') return { kind: 'stdout', name: 'stdout', open: () => Promise.resolve(process.stdout) };
  if (to.startsWith('s3://')) {
    const kind = /\/\/.+\/[^/]+\.\w+$/s.test(to) ? 'file' : 'directory';
    const name = kind === 'directory' && !to.endsWith('/') ? `${to}/` : to;
    return { kind, name, open: async () => (await import('@querybasket/s3')).s3(name) };
  }
  if (to === '' || /^\w{2,}:\/\//.test(to)) {
    throw usageError(
      'The destination is not one that querybasket knows.',
      'Give a directory (out/), a file or an s3:// URL.',
    );
  }
  const slashed = to.endsWith('/') || to.endsWith(sep);
  const kind = slashed || isDirectory(to) ? 'directory' : 'file';
  const name = kind === 'directory' && !slashed ? `${to}/` : to;
  return { kind, name, open: () => Promise.resolve(name) };
}

/** A path that cannot be examined fails later, with its cause, when it is written. */
function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
