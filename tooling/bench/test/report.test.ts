import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { merge, writeReport } from '../dist/report/page.js';
import { targetsTable } from '../dist/report/tables.js';
import { judge } from '../dist/results.js';

function result(name, seconds, rows = 3_000_000) {
  const runs = { ours: [{ seconds }], 'a < b': [{ seconds: 4 }] };
  const verdicts = [judge({ contender: { name: 'ours' }, against: { name: 'a < b' }, maxRatio: 0.5 }, runs)];
  return { name, title: `Work ${name}`, rows, machine: '2 cores', software: ['Peer 1.0'], runs, verdicts };
}

test('a report replaces only its own part of the page, with the latest result of each scenario', async () => {
  const directory = await mkdtemp(join(tmpdir(), 'querybasket-report-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  const path = join(directory, 'performance.md');
  await writeFile(path, '# Before\n');
  await writeReport(directory, [result('old', 1)]);
  await writeFile(path, '\n## After\n', { flag: 'a' });
  await writeReport(directory, merge([result('one', 1), result('two', 1, 1000), result('one', 3)]));

  const page = await readFile(path, 'utf8');
  expect(page).toMatch(/^# Before\n\n<!-- benchmark: start -->.*<!-- benchmark: end -->\n\n## After\n$/s);
  expect(page.match(/^\| Work \w.*/gm).map((row) => row.replaceAll(/ +/g, ' '))).toEqual([
    '| Work one | a < b | Time ratio | 0.75 |',
    '| Work two | a < b | Time ratio | 0.25 |',
  ]);
  expect(page).toContain('Measured at other sizes: two 1,000.');
  expect(page).toContain('Software: Peer 1.0.');
  const chart = await readFile(join(directory, 'performance.svg'), 'utf8');
  expect([...chart.matchAll(/<rect x.*? width="(\d+)"/g)].map(([, width]) => Number(width))).toEqual([
    330, 440, 110, 440,
  ]);
  expect(chart).toContain('a &lt; b');
});

test('the terminal says which targets were met', () => {
  const rows = targetsTable([result('one', 3), result('two', 1)])
    .split('\n')
    .slice(2);
  expect(rows.map((row) => row.replaceAll(/ +/g, ' '))).toEqual([
    '| Work one | a < b | Time ratio | 0.75 | at most 0.5 | **missed** |',
    '| Work two | a < b | Time ratio | 0.25 | at most 0.5 | met |',
  ]);
});
