import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Result } from '../results.js';
import { FULL_ROWS } from '../scenario.js';
import { chart } from './chart.js';
import { figuresTable, runsTable } from './tables.js';

const START = '<!-- benchmark: start -->';
const END = '<!-- benchmark: end -->';

const METHOD = `Each program is timed as a whole process. The programs take turns, in reverse order every other round, against a server on
the same machine. Concurrency is 2 unless stated. A ratio is worked out within each round, and the table gives the median.
Memory and counts come from the worst run. CPU time and memory are the program's own, without the server's. Every output
is read back without querybasket, and its row count and sums are checked.
[The benchmark's README](../tooling/bench/README.md) describes each scenario and how the other programs are run.`;

/** A later result takes the place of an earlier one of the same scenario. */
export function merge(results: readonly Result[]): Result[] {
  return [...new Map(results.map((result) => [result.name, result])).values()];
}

/** Replaces what lies between the markers in performance.md, adding them if need be, and draws performance.svg. */
export async function writeReport(directory: string, results: readonly Result[]): Promise<void> {
  const path = join(directory, 'performance.md');
  const page = (await readFile(path, { encoding: 'utf8', flag: 'a+' })) || '# Performance\n';
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 !== end < 0 || end < start) throw new Error(`${path} needs ${START} and then ${END}, or neither.`);
  const [before, after] = start < 0 ? [`${page}\n`, '\n'] : [page.slice(0, start), page.slice(end + END.length)];
  await writeFile(path, `${before}${[START, ...paragraphs(results), END].join('\n\n')}${after}`);
  await writeFile(join(directory, 'performance.svg'), chart(results));
}

function paragraphs(results: readonly Result[]): string[] {
  const count = (rows: number): string => rows.toLocaleString('en-GB');
  const distinct = (texts: string[]): string => [...new Set(texts)].sort().join('; ');
  const otherSizes = results.filter(({ rows }) => rows !== FULL_ROWS).map(({ name, rows }) => `${name} ${count(rows)}`);
  return [
    '![Wall time beside other readers](performance.svg)',
    `The main tables have ${count(FULL_ROWS)} rows. A time ratio is querybasket's time divided by the other program's, so below 1 is faster.${otherSizes.length > 0 ? ` **Measured at other sizes: ${distinct(otherSizes)}.**` : ''}`,
    figuresTable(results),
    METHOD,
    `Hardware: ${distinct(results.map(({ machine }) => machine))}.`,
    `Software: ${distinct(results.flatMap(({ software }) => software))}.`,
    `<details>\n<summary>Every program's time, CPU and memory</summary>`,
    runsTable(results),
    '</details>',
  ];
}
