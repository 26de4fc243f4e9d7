import type { Database, DatabaseOptions } from './database.js';
import type { Splitter } from './splitter.js';

/**
 * The default export of a module that the command loads with `--plugin`.
 *
 * @example
 * export default {
 *   schemes: { tiny: (url, options) => createDatabase(dialect, url, options) },
 *   splitters: { remainder: byRemainder },
 * } satisfies Plugin;
 */
export interface Plugin {
  /** By URL scheme, in lower case and without its colon: what makes a database of the whole URL. */
  schemes?: Record<string, (url: string, options?: DatabaseOptions) => Database>;
  /** By the name that `--strategy` takes. */
  splitters?: Record<string, Splitter>;
}
