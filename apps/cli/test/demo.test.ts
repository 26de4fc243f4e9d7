import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { duckdb, workspace } from './command.js';

const SOURCE = fileURLToPath(new URL('../data/flights-3m.parquet', import.meta.resolve('vega-datasets')));
const FLIGHTS = `(FROM '${SOURCE}' LIMIT 123523)`;

test('the demo splits real flights, finds their minimum delay twice and writes them all', async () => {
  const { stdout } = await workspace().succeed('demo');
  const pageRows = [...stdout.matchAll(/^ +([\d,]+) rows {2}/gm)].map(([, rows]) => rows);
  expect(pageRows).toEqual(['100,000', '23,523', ...Array(12).fill('10,000'), '3,523']);
  expect(stdout).toContain('Bureau of Transportation Statistics');

  const [[minimum]] = await duckdb(`SELECT min(delay)::int FROM ${FLIGHTS}`);
  expect(stdout).toMatch(new RegExp(`Serially: +${minimum} minutes.*\\n +On threads: ${minimum} minutes`));

  const written = `'${/^Wrote .* to (.+) in /m.exec(stdout)[1]}*.parquet'`;
  const digest = (from) =>
    duckdb(`SELECT count(*), sum(hash(date::timestamp, delay, distance, origin, destination)) FROM ${from}`);
  expect(await digest(written)).toEqual(await digest(FLIGHTS));
});
