import type { Cell } from './cells.js';

/** A small input of a kind that breaks other tools, in one engine's own SQL. */
export interface Case {
  name: string;
  setup: readonly string[];
  query: string;
  key?: readonly string[];
  splitSize: number;
  rows?: Cell[][];
  /** The order of `rows` counts. */
  ordered?: boolean;
  /** A numeric column that never falls, where the order among its ties is free. */
  sortedBy?: string;
  /** With `mustContain`, in place of `rows` where the text form is a free choice. */
  rowCount?: number;
  mustContain?: readonly string[];
  columns?: readonly string[];
  /** Limits on the basket that `split` returns. */
  maxPages?: number;
  maxPageRows?: number;
  /** The process's time zones to run it in. */
  timeZones?: readonly string[];
}
