export interface StartTogether {
  /** Makes every reader `begin` afresh, and gives their positions. May be called again. */
  start(): Promise<(string | undefined)[]>;
  /** Writers may be held up briefly. */
  mayLock: boolean;
  /** What will be read, where that is known. */
  queries?: readonly string[];
}

/** An engine shares an instant by `export`, by `startTogether`, or not at all. */
export interface Snapshots {
  /** A lone statement sees one instant without `begin`. */
  readonly perStatement: boolean;
  /**
   * Fixes this connection at the present instant, or at the one that `token` names, until `end`. Throws
   * SNAPSHOT_UNAVAILABLE where the engine cannot, and SNAPSHOT_LOST where the token cannot be joined. May give a
   * position: text that is equal for two instants, even in different processes, only if their data is.
   */
  begin(token?: string): Promise<string | undefined>;
  /** Harmless without `begin`. */
  end(): Promise<void>;
  /** After `begin`: a token that any connection can join, or undefined where this server gives none. */
  export?(): Promise<string | undefined>;
  /**
   * After `begin`: keeps the query's tables from being emptied or rewritten until `end`. Throws SNAPSHOT_LOST if
   * one already has been, and SNAPSHOT_UNAVAILABLE if one does not take part in snapshots.
   */
  guard?(sql: string): Promise<void>;
  /**
   * Called on a connection that reads no pages. Gives how the readers are known to share an instant, as a clause,
   * or undefined where they are not.
   */
  startTogether?(request: StartTogether): Promise<string | undefined>;
}
