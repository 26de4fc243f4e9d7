import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { checkConnectionOptions, getMessage, invalidOption, QueryBasketError } from '@querybasket/core/dialect-kit';
import Driver from 'better-sqlite3';

export interface SqliteOptions {
  /** A path, or a `sqlite:PATH` or `file:` URL. */
  filename: string;
  /** Milliseconds to wait for another connection's lock. Default 5,000. */
  timeout?: number;
  /** The path of better-sqlite3's addon, where a bundler has moved it. */
  nativeBinding?: string;
}

export interface Connection extends SqliteOptions {
  timeout: number;
}

export type Access = 'read' | 'write' | 'create';

const DEFAULT_TIMEOUT = 5_000;
const NAME_THE_FILE = 'Give the path of a SQLite file, as in sqlite:data/shop.db.';

/** The path is made absolute, so that it names the same file after a change of directory. */
export function parseConnection(source: string | URL | SqliteOptions): Connection {
  const options = typeof source === 'string' || source instanceof URL ? { filename: String(source) } : source;
  checkConnectionOptions(options, { any: 'filename timeout nativeBinding' });
  const { filename, timeout = DEFAULT_TIMEOUT, nativeBinding }: SqliteOptions = options;
  if (!Number.isInteger(timeout) || timeout < 0) {
    throw invalidOption(`A timeout of ${timeout} is not possible.`, 'Give a whole number of milliseconds, from 0.');
  }
  return { filename: resolve(parsePath(filename)), timeout, nativeBinding };
}

function parsePath(location: unknown): string {
  if (typeof location !== 'string') throw invalid('No SQLite file is named.');
  if (/^(?!sqlite:|file:)[a-z][\w+.-]+:\/\//i.test(location)) throw invalid('The URL is not that of a SQLite file.');
  const path = /^file:/i.test(location) ? fromFileUrl(location) : location.replace(/^sqlite:(?:\/\/)?/i, '');
  if (path === '') throw invalid('No SQLite file is named.');
  if (path === ':memory:') throw invalid('A database in memory cannot be shared between connections.');
  // The driver would trim or cut such a path, and open another file.
  if (/\s$|\0/.test(path)) throw invalid('The path of a SQLite file cannot end in a space or hold a NUL.');
  return path;
}

function fromFileUrl(url: string): string {
  // SQLite's own client would act on mode, immutable, vfs and others, which the driver cannot pass on.
  if (/^[^#]*\?[^#]/.test(url)) throw invalid('A file URL cannot have parameters.');
  if (/^file:(:memory:)?$/i.test(url)) return url.slice('file:'.length);
  try {
    // To SQLite, as to a browser, file:shop.db is a relative path.
    return fileURLToPath(new URL(url, pathToFileURL('./')));
  } catch (error) {
    throw invalid(`The file URL is not valid: ${getMessage(error)}.`);
  }
}

function invalid(message: string): QueryBasketError {
  return new QueryBasketError('INVALID_URL', message, { remedy: NAME_THE_FILE });
}

export function openFile({ filename, nativeBinding }: Connection, access: Access): Driver.Database {
  try {
    if (access !== 'create' && !statSync(filename, { throwIfNoEntry: false })?.isFile()) {
      throw new Error('there is no such file');
    }
    // The driver waits for a lock by stopping the whole thread, so Handle does the waiting instead.
    const options = { readonly: access === 'read', fileMustExist: access !== 'create', timeout: 0, nativeBinding };
    return new Driver(filename, options).defaultSafeIntegers();
  } catch (cause) {
    throw new QueryBasketError('CONNECTION_FAILED', `Cannot open ${filename}: ${getMessage(cause)}.`, {
      remedy: 'Check the path, and that this user may read the file.',
      cause,
    });
  }
}

/** The device and inode of the file that is now at the path. Undefined if there is none. */
export function identifyFile({ filename }: Connection): string | undefined {
  try {
    const { dev, ino } = statSync(filename, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}
