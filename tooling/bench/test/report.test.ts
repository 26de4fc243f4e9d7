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
  return {
    name,
    title: `Work ${name}`,
    rows,
    build: 'abc',
    machine: '2 cores',
    software: ['Peer 1.0'],
    runs,
    verdicts,
  };
}

async function makeDirectory() {
  const directory = await mkdtemp(join(tmpdir(), 'querybasket-report-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  return directory;
}

test('a report replaces only its own part of the page, with the latest result of each scenario', async () => {
  const directory = await makeDirectory();
  const path = join(directory, 'performance.md');
  await writeFile(path, '# Before\n');
  await writeReport(directory, [result('one', 2)]);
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

test('a report keeps the figures of other scenarios, and says on what each was measured', async () => {
  const directory = await makeDirectory();
  await writeReport(directory, [result('kept', 1), result('again', 1)]);
  await writeReport(directory, [{ ...result('again', 2), build: 'def', machine: '8 cores', software: ['Peer 2.0'] }]);

  const page = (await readFile(join(directory, 'performance.md'), 'utf8')).replaceAll(/ +/g, ' ');
  expect(page).toContain('| Work kept | a < b | Time ratio | 0.25 |\n| Work again | a < b | Time ratio | 0.50 |\n\n');
  expect(page).toContain('- `kept`: querybasket at commit abc, on 2 cores. Software: Peer 1.0.');
  expect(page).toContain('- `again`: querybasket at commit def, on 8 cores. Software: Peer 2.0.');
  await expect(writeReport(directory, [{ ...result('kept', 1), partial: true }])).rejects.toThrow('only in part');
});

test('a report has rows for each CPU second, and nothing of the baseline or the targets', async () => {
  const directory = await makeDirectory();
  const runs = { ours: [{ seconds: 1, cpuSeconds: 4 }], 'a < b': [{ seconds: 4, cpuSeconds: 8 }] };
  await writeReport(directory, [{ ...result('one', 1), runs, rowsRead: 3_000_000, baselines: ['a < b'] }]);

  const [page, ...others] = await Promise.all(
    ['md', 'svg', 'json'].map((extension) => readFile(join(directory, `performance.${extension}`), 'utf8')),
  );
  expect(page).toMatch(/\| Work one +\| ours +\| 750,000 /);
  for (const text of [page, ...others]) expect(text).not.toMatch(/a (<|&lt;) b|at most/);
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
