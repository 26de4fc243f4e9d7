import { PAGES } from '../formulas.js';
import type { Result } from '../results.js';
import type { Summary } from './summary.js';

/** For the manual, whose readers want the figures and not the project's targets. */
export function figuresTable(summaries: readonly Summary[]): string {
  return table(
    ['Work', 'Compared with', 'Measure', 'Result'],
    summaries.flatMap(({ title, figures }) =>
      figures.map(({ work = title, against = '', quantity, measured }) => {
        return [work, against, quantity, formatQuantity(quantity, measured) || 'not measured'];
      }),
    ),
  );
}

export function targetsTable(results: readonly Result[]): string {
  return table(
    ['Work', 'Against', 'Measure', 'Measured', 'Target', 'Outcome'],
    results.flatMap(({ title, verdicts }) =>
      verdicts.map(({ work = title, against = '', quantity, measured, target, outcome }) => {
        return [
          work,
          against,
          quantity,
          formatQuantity(quantity, measured),
          target,
          outcome === 'missed' ? '**missed**' : outcome,
        ];
      }),
    ),
  );
}

export function runsTable(summaries: readonly Summary[]): string {
  return table(
    ['Scenario', 'Program', 'Runs', 'Median s', 'Range s', 'CPU s', 'Peak MB', 'Output MB'],
    summaries.flatMap(({ name: scenario, programs }) =>
      programs.map(({ name, runs, seconds, fastest, slowest, cpuSeconds, megabytes, bytes }) => [
        scenario,
        name,
        String(runs),
        figure(seconds),
        runs > 1 ? `${figure(fastest)} to ${figure(slowest)}` : '',
        figure(cpuSeconds),
        figure(megabytes),
        bytes ? figure(bytes / 1e6) : '',
      ]),
    ),
  );
}

export function throughputTable(summaries: readonly Summary[]): string {
  return table(
    ['Work', 'Program', 'Rows for each client CPU second'],
    summaries.flatMap(({ title, rowsRead, programs }) =>
      programs.flatMap(({ name, cpuSeconds }) => {
        if (!rowsRead || !cpuSeconds) return [];
        return [[title, name, (rowsRead / cpuSeconds).toLocaleString('en-GB', { maximumSignificantDigits: 2 })]];
      }),
    ),
  );
}

function formatQuantity(quantity: string, measured: number | undefined): string {
  return quantity === PAGES.quantity ? String(measured ?? '') : figure(measured);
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
