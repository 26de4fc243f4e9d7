import { highest, medianOf, type Result } from '../results.js';

/** For the manual, whose readers want the figures and not the project's targets. */
export function figuresTable(results: readonly Result[]): string {
  return table(
    ['Work', 'Compared with', 'Measure', 'Result'],
    results.flatMap(({ title, verdicts }) =>
      verdicts.map(({ work = title, against = '', quantity, measured }) => {
        return [work, against, quantity, figure(measured) || 'not measured'];
      }),
    ),
  );
}

export function targetsTable(results: readonly Result[]): string {
  return table(
    ['Work', 'Against', 'Measure', 'Measured', 'Target', 'Outcome'],
    results.flatMap(({ title, verdicts }) =>
      verdicts.map(({ work = title, against = '', quantity, measured, target, outcome }) => {
        return [work, against, quantity, figure(measured), target, outcome === 'missed' ? '**missed**' : outcome];
      }),
    ),
  );
}

export function runsTable(results: readonly Result[]): string {
  return table(
    ['Scenario', 'Program', 'Runs', 'Median s', 'Range s', 'CPU s', 'Peak MB'],
    results.flatMap(({ name, runs }) =>
      Object.entries(runs).map(([contender, measurements]) => {
        const times = measurements.map(({ seconds }) => seconds);
        return [
          name,
          contender,
          String(times.length),
          figure(medianOf(measurements, 'seconds')),
          times.length > 1 ? `${figure(Math.min(...times))} to ${figure(Math.max(...times))}` : '',
          figure(medianOf(measurements, 'cpuSeconds')),
          figure(highest(measurements, 'megabytes')),
        ];
      }),
    ),
  );
}

export function figure(value: number | undefined): string {
  return value?.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2) ?? '';
}

/** Markdown, padded as Prettier pads it, which also suits a terminal. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((name, at) => Math.max(3, name.length, ...rows.map((row) => row[at]!.length)));
  return [header, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at]!)).join(' | ')} |`)
    .join('\n');
}
