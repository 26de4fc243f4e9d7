import type { Measurement } from './measure.js';
import type { Target } from './scenario.js';

/** By contender's name, one measurement a round. */
export type Runs = Record<string, Measurement[]>;

export interface Verdict {
  work?: string;
  contender: string;
  against?: string;
  quantity: string;
  target: string;
  measured: number | undefined;
  outcome: 'met' | 'missed' | 'not measured';
}

export interface Result {
  name: string;
  title: string;
  /** The size that was asked for. */
  rows: number;
  machine: string;
  software: string[];
  runs: Runs;
  verdicts: Verdict[];
}

export function judge(target: Target, runs: Runs): Verdict {
  const contender = target.contender.name;
  const against = 'against' in target ? target.against.name : undefined;
  const own = runs[contender] ?? [];
  const other = runs[against ?? ''] ?? [];
  // Comparing within a round cancels the machine's drift between rounds.
  const byRound = (compare: (own: number, other: number) => number): number | undefined =>
    median(other.flatMap(({ seconds }, round) => (own[round] ? compare(own[round].seconds, seconds) : [])));
  const verdict = (quantity: string, measured: number | undefined, limit: number, bound = 'at most'): Verdict => {
    const stated = { work: target.work, contender, against, quantity, target: `${bound} ${limit}`, measured };
    if (measured === undefined) return { ...stated, outcome: 'not measured' };
    const met = bound === 'at most' ? measured <= limit : measured >= limit;
    return { ...stated, outcome: met ? 'met' : 'missed' };
  };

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
