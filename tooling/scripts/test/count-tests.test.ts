import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const file = (status: string, ...tests: string[]) => ({
  status,
  assertionResults: tests.map((status) => ({ status })),
});
const good = file('passed', 'passed', 'passed');

it.each([
  ['all pass', [good], [], '2 passed, 0 failed', 0],
  ['a test is skipped', [good, file('passed', 'skipped')], [], '2 passed, 0 failed, 1 skipped', 0],
  ['a test fails', [file('failed', 'passed', 'failed')], ['test'], '1 passed, 1 failed', 1],
  ['a file cannot load', [good, file('failed')], ['test'], '2 passed, 1 failed', 1],
  ['the runner fails outside any test', [good], ['test'], '2 passed, 1 failed', 1],
  ['the linter fails', [good], ['eslint'], '2 passed, 1 failed', 1],
  ['no test runs', [], [], '0 passed, 0 failed', 1],
])('closes CI truthfully when %s', (_, testResults, failedSteps, line, code) => {
  const directory = mkdtempSync(join(tmpdir(), 'querybasket-count-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const report = join(directory, 'report.json');
  writeFileSync(report, JSON.stringify({ testResults }));
  const { stdout, status } = spawnSync(process.execPath, [
    join(import.meta.dirname, '../count-tests.js'),
    report,
    ...failedSteps,
  ]);
  expect([String(stdout).trimEnd().split('\n').at(-1), status]).toEqual([line, code]);
});
