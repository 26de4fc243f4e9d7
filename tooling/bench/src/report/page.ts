import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Result } from '../results.js';
import { FULL_ROWS } from '../scenario.js';
import { chart } from './chart.js';
import { summariseForManual, type Summary } from './summary.js';
import { figuresTable, runsTable, throughputTable } from './tables.js';

const START = '<!-- benchmark: start -->';
const END = '<!-- benchmark: end -->';

const METHOD = `Each program is timed as a whole process. The programs take turns, in reverse order every other round, against a server on
the same machine. Concurrency is 2 unless stated. A ratio is worked out within each round, and the table gives the median.
Memory, rows read and page sizes come from the worst run. CPU time and memory are the program's own, without the
server's. Every output is read back without querybasket, and its row count and sums are checked.
[The benchmark's README](../tooling/bench/README.md) describes each scenario and how the other programs are run.`;

/** A later result takes the place of an earlier one of the same scenario. */
export function merge<Named extends { name: string }>(results: readonly Named[]): Named[] {
  return [...new Map(results.map((result) => [result.name, result])).values()];
}

/**
 * Puts the results into performance.json, which keeps the other scenarios' figures. From that it replaces what lies
 * between the markers in performance.md, adding them if need be, and draws performance.svg.
 */
export async function writeReport(directory: string, results: readonly Result[]): Promise<void> {
  const [path, store] = [join(directory, 'performance.md'), join(directory, 'performance.json')];
  const earlier = existsSync(store) ? (JSON.parse(await readFile(store, 'utf8')) as Summary[]) : [];
  const summaries = merge([...earlier, ...results.map(summariseForManual)]);
  const page = (await readFile(path, { encoding: 'utf8', flag: 'a+' })) || '# Performance\n';
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 !== end < 0 || end < start) throw new Error(`${path} needs ${START} and then ${END}, or neither.`);
  const [before, after] = start < 0 ? [`${page}\n`, '\n'] : [page.slice(0, start), page.slice(end + END.length)];
  await writeFile(path, `${before}${[START, ...paragraphs(summaries), END].join('\n\n')}${after}`);
  await writeFile(join(directory, 'performance.svg'), chart(summaries));
  await writeFile(store, `${JSON.stringify(summaries, null, 2)}\n`);
}

function paragraphs(summaries: readonly Summary[]): string[] {
  const count = (rows: number): string => rows.toLocaleString('en-GB');
  const otherSizes = summaries
    .filter(({ rows }) => rows !== FULL_ROWS)
    .map(({ name, rows }) => `${name} ${count(rows)}`);
  return [
    '![Wall time beside other readers](performance.svg)',
    `The main tables have ${count(FULL_ROWS)} rows. A ratio is querybasket's figure divided by the other program's, so below 1 is better.${otherSizes.length > 0 ? ` **Measured at other sizes: ${listDistinct(otherSizes)}.**` : ''}`,
    figuresTable(summaries),
    'When the server has a machine of its own, the CPU time that the reader needs matters more than these wall times.',
    throughputTable(summaries),
    METHOD,
    describeSetups(summaries),
    `<details>\n<summary>Every program's time, CPU and memory</summary>`,
    runsTable(summaries),
    '</details>',
  ];
}

/** One item for the scenarios that share a build and a machine. */
function describeSetups(summaries: readonly Summary[]): string {
  const describe = ({ build, machine }: Summary): string => `querybasket at commit ${build}, on ${machine}`;
  const items = [...new Set(summaries.map(describe))].map((setup) => {
    const group = summaries.filter((summary) => describe(summary) === setup);
    const software = listDistinct(group.flatMap((summary) => summary.software.split('; ')));
    return `- ${group.map(({ name }) => `\`${name}\``).join(', ')}: ${setup}. Software: ${software}.`;
  });
  return `Each scenario was measured as follows.\n\n${items.join('\n')}`;
}

function listDistinct(texts: readonly string[]): string {
  return [...new Set(texts)].sort().join('; ');
}
