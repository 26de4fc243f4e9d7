import type { Servers } from './servers.js';

/** A result's row count and exact sums, as digits by name. */
export type Totals = Record<string, string>;

export interface Contender {
  name: string;
  /** The program and its arguments. `output` is an empty directory for this run alone. */
  command: (output: string) => [string, ...string[]];
  /** Reads what a run left, without querybasket's help. */
  totals: (output: string, stdout: string) => Promise<Totals>;
}

/** Stated for the full size. A ratio is the contender's wall time over the other's. */
export type Target =
  { contender: Contender; against: Contender; maxRatio: number } | { contender: Contender; maxMegabytes: number };

export interface Contest {
  contenders: Contender[];
  expected: Totals;
  targets: Target[];
}

/** The default export of a file in scenarios/, whose name is the scenario's. */
export interface Scenario {
  title: string;
  prepare: (setup: { rows: number; servers: Servers }) => Promise<Contest>;
}

export const FULL_ROWS = 3_000_000;
