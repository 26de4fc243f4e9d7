import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BIN, duckdb, workspace } from './command.js';

const page = readFileSync(new URL('../../../docs/getting-started.md', import.meta.url), 'utf8');
const findBlocks = (language) => page.match(new RegExp(`(?<=^\`{3}${language}\\n)[^]*?(?=^\`{3})`, 'gm'));

test('the commands and the program of the getting-started page run', async () => {
  const { path, write } = workspace();
  const run = (file, ...args) => promisify(execFile)(file, args, { cwd: path() });
  symlinkSync(fileURLToPath(new URL('../node_modules', import.meta.url)), path('node_modules'));
  write('numbers.sql', findBlocks('sql')[0]);
  write('squares.mjs', findBlocks('js')[0]);

  const commands = findBlocks('sh')[1].replaceAll('npx querybasket', `"${process.execPath}" "${BIN}"`);
  const { stderr } = await run('sh', '-ec', commands);
  expect(stderr).toMatch(/numbers\/ is complete and unchanged: 1,000 rows.*\n {2}The data was read .* ago, at \d{4}-/);
  expect((await run(process.execPath, 'squares.mjs')).stdout).toBe('The squares add up to 333833500.\n');
  for (const files of ['numbers.csv', 'numbers/*.parquet', 'numbers.jsonl'])
    expect(await duckdb(`SELECT count(*)::int, sum(square)::int FROM '${path(files)}'`)).toEqual([[1000, 333833500]]);
});
