import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { access, link, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Destination, Store } from '../../contracts/files.js';
import { getMessage, QueryBasketError } from '../../errors.js';

const WRITE_AHEAD_BYTES = 4 * 1024 * 1024;

const REMEDIES: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space, then continue with resume: true.',
  EDQUOT: 'The disk quota is used up. Free some space, then continue with resume: true.',
  EFBIG: 'The file is too large for this disk or user. Write to a directory, with a smaller splitSize.',
  EPIPE: 'The reader closed the pipe. Keep it open until the output ends.',
};

export function outputFailed(place: string, cause: unknown): QueryBasketError {
  return new QueryBasketError('OUTPUT_FAILED', `Cannot use ${place}: ${getMessage(cause)}.`, {
    remedy: REMEDIES[getErrorCode(cause)] ?? 'Check that the destination can be reached and written.',
    cause,
  });
}

export default function fileDestination(options: { directory: string; file?: string }): Destination {
  return { store: fileStore(options.directory), file: options.file, recipe: { module: import.meta.url, options } };
}

function fileStore(directory: string): Store {
  const locate = (name: string): string => join(directory, name);
  /** `expected` gives the answer for error codes that are no fault. */
  const attempt = async <T>(
    name: string,
    action: (path: string) => Promise<T>,
    expected: Record<string, T> = {},
  ): Promise<T> => {
    try {
      return await action(locate(name));
    } catch (error) {
      if (getErrorCode(error) in expected) return expected[getErrorCode(error)] as T;
      throw outputFailed(locate(name), error);
    }
  };

  return {
    locate,
    // Makes no folders, so that an attempt which outlives its run cannot bring that run's folder back.
    async write(name, chunks) {
      // A stream, so that the next batch is decoded while the last one is being written.
      const file = createWriteStream(locate(name), { highWaterMark: WRITE_AHEAD_BYTES, flush: true });
      await pipeline(chunks, file).catch((error: unknown) => {
        throw error instanceof QueryBasketError || !(error as NodeJS.ErrnoException).syscall
          ? error
          : outputFailed(locate(name), error);
      });
    },
    async create(name, content) {
      await attempt(dirname(name), (path) => mkdir(path, { recursive: true }));
      const draft = join(dirname(name), `.${randomUUID()}.tmp`);
      try {
        await attempt(draft, (path) => writeFile(path, content));
        return await attempt(name, (path) => link(locate(draft), path).then(() => true), { EEXIST: false });
      } finally {
        await attempt(draft, (path) => rm(path, { force: true }));
      }
    },
    read: (name) => attempt<Uint8Array | undefined>(name, (path) => readFile(path), { ENOENT: undefined }),
    move: (from, to) => attempt(to, (path) => rename(locate(from), path).then(() => true), { ENOENT: false }),
    exists: (name) => attempt(name, (path) => access(path).then(() => true), { ENOENT: false }),
    async list(folder) {
      const entries = await attempt(folder, (path) => readdir(path, { withFileTypes: true }), { ENOENT: [] });
      return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
    },
    remove: (name) => attempt(name, (path) => rm(path, { force: true, recursive: name.endsWith('/'), maxRetries: 3 })),
  };
}

function getErrorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}
