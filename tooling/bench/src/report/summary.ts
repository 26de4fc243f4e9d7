import { highest, medianOf, type Result, type Verdict } from '../results.js';

/** One program's runs: medians, but the highest memory. */
export interface Program {
  name: string;
  runs: number;
  seconds: number;
  fastest: number;
  slowest: number;
  cpuSeconds?: number;
  megabytes?: number;
  bytes?: number;
}

/** All that the manual says of a scenario. performance.json keeps these, so that one can be replaced without the rest. */
export interface Summary extends Pick<Result, 'name' | 'title' | 'rows' | 'rowsRead' | 'build' | 'machine'> {
  /** Names and versions, between semicolons. */
  software: string;
  figures: Omit<Verdict, 'target' | 'outcome'>[];
  programs: Program[];
}

export function summarise(result: Result): Summary {
  const { name, title, rows, rowsRead, build, machine } = result;
  const figures = result.verdicts.map(({ work, contender, against, quantity, measured }) => {
    return { work, contender, against, quantity, measured };
  });
  const programs = Object.entries(result.runs).map(([program, measurements]) => ({
    name: program,
    runs: measurements.length,
    seconds: medianOf(measurements, 'seconds')!,
    fastest: Math.min(...measurements.map(({ seconds }) => seconds)),
    slowest: highest(measurements, 'seconds')!,
    cpuSeconds: medianOf(measurements, 'cpuSeconds'),
    megabytes: highest(measurements, 'megabytes'),
    bytes: medianOf(measurements, 'bytes'),
  }));
  const software = [...new Set(result.software)].join('; ');
  return { name, title, rows, rowsRead, build, machine, software, figures, programs };
}

/** The manual describes one build, so it leaves out the baseline and every comparison with it. */
export function summariseForManual(result: Result): Summary {
  if (result.partial) throw new Error(`${result.name} was measured only in part. Run it again without --work.`);
  const { baselines = [] } = result;
  const summary = summarise(result);
  return {
    ...summary,
    figures: summary.figures.filter(({ against = '' }) => !baselines.includes(against)),
    programs: summary.programs.filter(({ name }) => !baselines.includes(name)),
  };
}
