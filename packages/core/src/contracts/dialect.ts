import type { Catalog, SourceColumn } from './catalog.js';
import type { JoinRules } from './join.js';
import type { Snapshots } from './snapshots.js';
import type { Statements, Writing } from './statements.js';
import type { Syntax } from './syntax.js';
import type { Batch } from './values.js';

export interface Session {
  role?: string;
  settings?: Record<string, string>;
}

export interface OpenOptions {
  /** Applies to every statement of the connection. */
  session: Session;
  /** Milliseconds. */
  statementTimeout?: number;
  /** Without it the connection refuses writes, where the engine can. */
  writable?: boolean;
}

export interface Dialect<Connection = unknown> {
  name: string;
  /** The URL of a module whose default export is this dialect, for threads to import. */
  module: string;
  /** Its driver does the engine's work on the thread that calls it. */
  blocking?: boolean;
  /** The engine stores empty text as NULL. */
  emptyTextIsNull?: boolean;
  /** Without them, a join takes rows from this engine and does its work on another. */
  joinRules?: JoinRules;
  open(connection: Connection, options: OpenOptions): Promise<Executor>;
}

/**
 * One connection, used for one call at a time. It rejects only with QueryBasketError, marked transient where a
 * new connection may succeed, and never with a password in the error or its cause.
 */
export interface Executor {
  /** On the executor because it can depend on the server's version and the session. */
  readonly syntax: Syntax;
  readonly catalog: Catalog;
  readonly snapshots: Snapshots;
  readonly statements: Statements;
  /** Only when opened as writable. */
  readonly writing?: Writing;
  /** Why this server's queries cannot be split, as a clause. */
  readonly splitRefusal?: string;
  /** Tells this database from others, so that a resume cannot mix two. It lasts across restarts, and is no secret. */
  identity?(): Promise<string>;
  /** The settings that decide which rows match, in the form that `Session.settings` takes. */
  settings(): Promise<Record<string, string>>;
  /**
   * Streams a query, with back-pressure, in non-empty batches of `columns`' types. It ends only once the server has
   * confirmed the last row, and throws SCHEMA_CHANGED if the result no longer fits `columns`. Leaving early stops
   * the query on the server.
   */
  stream(sql: string, columns: readonly SourceColumn[], batchRows: number): AsyncIterable<Batch>;
  /** Stops the call in progress on the server, and makes it reject promptly. Harmless when idle. Never rejects. */
  cancel(): Promise<void>;
  /** False once the connection, or the snapshot that it began, is gone. */
  usable(): boolean;
  /** Prompt even during a call. Never rejects. */
  close(): Promise<void>;
}
