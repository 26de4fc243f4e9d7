import type { Measurement } from './measure.js';
import type { Contender, Formula, Target } from './scenario.js';

/** By contender's name, one measurement a round. */
export type Runs = Record<string, Measurement[]>;

export interface Verdict {
  work?: string;
  contender: string;
  against?: string;
  quantity: string;
  target: string;
  measured: number | undefined;
  outcome: 'met' | 'missed' | 'no target' | 'not measured';
}

export interface Result {
  name: string;
  title: string;
  /** The size that was asked for. */
  rows: number;
  /** The rows that each program read, where their rows for each CPU second are worth comparing. */
  rowsRead?: number;
  /** `--work` left some of the scenario out. */
  partial?: boolean;
  /** The commit that was measured. */
  build: string;
  /** The contenders that are another build. */
  baselines?: string[];
  machine: string;
  software: string[];
  runs: Runs;
  verdicts: Verdict[];
}

export function judge(target: Target, runs: Runs): Verdict {
  const contender = target.contender.name;
  const against = 'against' in target ? target.against?.name : undefined;
  const own = runs[contender] ?? [];
  const other = runs[against ?? ''] ?? [];
  // Comparing within a round cancels the machine's drift between rounds.
  const byRound = (compare: (own: number, other: number) => number): number | undefined =>
    median(other.flatMap(({ seconds }, round) => (own[round] ? compare(own[round].seconds, seconds) : [])));
  const verdict = (quantity: string, measured: number | undefined, limit?: number, bound = 'at most'): Verdict => {
    const goal = limit === undefined ? '' : `${bound} ${limit}`;
    const stated = { work: target.work, contender, against, quantity, target: goal, measured };
    if (measured === undefined) return { ...stated, outcome: 'not measured' };
    if (limit === undefined) return { ...stated, outcome: 'no target' };
    const met = bound === 'at most' ? measured <= limit : measured >= limit;
    return { ...stated, outcome: met ? 'met' : 'missed' };
  };

  if ('compute' in target) return verdict(target.quantity, median(computeByRound(target, runs)), target.max);
  if ('maxMegabytes' in target) return verdict('Peak MB', highest(own, 'megabytes'), target.maxMegabytes);
  if ('maxProbed' in target) return verdict(target.probed, highest(own, 'probed'), target.maxProbed);
  if ('maxMemoryRatio' in target) {
    const [mine, theirs] = [highest(own, 'megabytes'), highest(other, 'megabytes')];
    return verdict('Memory ratio', mine && theirs && mine / theirs, target.maxMemoryRatio);
  }
  if ('maxExtraMs' in target) return verdict('Extra ms', byRound(extraMs), target.maxExtraMs);
  if ('minSpeedup' in target) return verdict('Times as fast', byRound(speedup), target.minSpeedup, 'at least');
  return verdict('Time ratio', byRound(ratio), target.maxRatio);
}

export function listContenders(target: Target): Contender[] {
  const against = 'against' in target ? target.against : undefined;
  const others = 'others' in target ? target.others : undefined;
  return [target.contender, against ?? [], others ?? []].flat();
}

function computeByRound(target: Target & Formula, runs: Runs): number[] {
  const columns = listContenders(target).map(({ name }) => runs[name] ?? []);
  const length = Math.min(...columns.map((column) => column.length));
  const figures = Array.from({ length }, (_, round) => target.compute(...columns.map((column) => column[round]!)));
  return figures.filter(Number.isFinite);
}

const ratio = (own: number, other: number): number => own / other;
const speedup = (own: number, other: number): number => other / own;
const extraMs = (own: number, other: number): number => (own - other) * 1000;

export function medianOf(measurements: readonly Measurement[], figure: keyof Measurement): number | undefined {
  return median(measurements.flatMap((measurement) => measurement[figure] ?? []));
}

export function highest(measurements: readonly Measurement[], figure: keyof Measurement): number | undefined {
  const known = measurements.flatMap((measurement) => measurement[figure] ?? []);
  return known.length > 0 ? Math.max(...known) : undefined;
}

function median(values: readonly number[]): number | undefined {
  if (values.length === 0) return undefined;
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}
