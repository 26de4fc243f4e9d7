import type { Measurement } from './measure.js';
import type { Target } from './scenario.js';

/** By contender's name, one measurement a round. */
export type Runs = Record<string, Measurement[]>;

export interface Verdict {
  target: string;
  measured: number | undefined;
  outcome: 'met' | 'missed' | 'not measured';
}

export function judge(target: Target, runs: Runs): Verdict {
  const { name } = target.contender;
  const own = runs[name]!;
  if ('maxMegabytes' in target) {
    return verdict(`${name} peak memory, at most ${target.maxMegabytes} MB`, peak(own), target.maxMegabytes);
  }
  // A ratio within a round cancels the machine's drift between rounds.
  const ratios = own.map(({ seconds }, round) => seconds / runs[target.against.name]![round]!.seconds);
  return verdict(`${name} / ${target.against.name} time, at most ${target.maxRatio}`, median(ratios), target.maxRatio);
}

export function describeResults(runs: Runs, verdicts: readonly Verdict[]): string {
  const width = Math.max(...Object.keys(runs).map((name) => name.length));
  const contenders = Object.entries(runs).map(([name, measurements]) => {
    const times = measurements.map(({ seconds }) => seconds);
    const range = `${Math.min(...times).toFixed(2)} to ${Math.max(...times).toFixed(2)}`;
    const memory = peak(measurements)?.toFixed(0) ?? '?';
    return `  ${name.padEnd(width)}  median ${median(times).toFixed(2)} s (${range}), peak ${memory} MB`;
  });
  const targets = verdicts.map(
    ({ target, measured, outcome }) => `  ${outcome.padEnd(6)}  ${target}: ${measured?.toPrecision(3) ?? '?'}`,
  );
  return [...contenders, ...targets].join('\n');
}

function verdict(target: string, measured: number | undefined, limit: number): Verdict {
  if (measured === undefined) return { target, measured, outcome: 'not measured' };
  return { target, measured, outcome: measured <= limit ? 'met' : 'missed' };
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

function peak(measurements: readonly Measurement[]): number | undefined {
  const known = measurements.flatMap(({ megabytes }) => megabytes ?? []);
  return known.length > 0 ? Math.max(...known) : undefined;
}
