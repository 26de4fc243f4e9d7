// Compiles and runs the code in the contracts' @example blocks and in docs/plugins.md.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import Driver from 'better-sqlite3';
import { expect, test } from 'vitest';
import { workspace } from './command.js';

const pathOf = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const read = (name) => readFileSync(pathOf(name), 'utf8');

const TABLES = `${read('examples/tenant-splitter/invoices.sql')}
  CREATE VIEW orders AS SELECT * FROM invoices; CREATE VIEW flights AS SELECT * FROM invoices`;

/** What the examples take as given: a driver, and a store. */
const GIVEN = `
  import type { Destination, Executor, Format, Plugin, Sink, SourceColumn, Splitter, Store, Value } from '@querybasket/core';
  import { sqlite } from '@querybasket/sqlite';
  import { DuckDBInstance } from '@duckdb/node-api';
  async function connect(_url: string) {
    const driver = await (await DuckDBInstance.create()).connect();
    await driver.run(${JSON.stringify(TABLES)});
    return {
      async prepare(sql: string) {
        const result = await driver.run(sql);
        return { fields: result.columnNames().map((name, at) => ({ name, native: String(result.columnType(at)) })) };
      },
      async *query(sql: string) { yield (await driver.runAndReadAll(sql)).getRows() as Value[][]; },
      end: async () => driver.closeSync(),
    };
  }
  const toColumn = ({ name, native }: { name: string; native: string }): SourceColumn =>
    ({ name, native, type: native.includes('INT') ? 'int64' : 'text' });
  const files = new Map<string, Uint8Array>();
  const bucketStore = (url: string): Store => ({
    locate: (name) => url + name,
    async write(name, chunks) {
      const all = [];
      for await (const chunk of chunks) all.push(chunk);
      files.set(name, Buffer.concat(all));
    },
    create: async (name, content) => !files.has(name) && Boolean(files.set(name, content)),
    read: async (name) => files.get(name),
    move: async (from, to) => files.has(from) && files.set(to, files.get(from)!).delete(from),
    exists: async (name) => files.has(name),
    list: async (folder) => [...new Set([...files.keys()].filter((name) => name.startsWith(folder))
      .map((name) => /^[^/]*\\/?/.exec(name.slice(folder.length))![0]))],
    remove: async (name) => files.forEach((_, key) => (name.endsWith('/') ? key.startsWith(name) : key === name) && files.delete(key)),
  });`;

test('the examples of plug-ins compile and give the right output', async () => {
  const contracts = 'packages/core/src/contracts';
  const examples = readdirSync(pathOf(contracts))
    .flatMap((file) => read(`${contracts}/${file}`).match(/(?<=@example\n)[^]*?(?= \*\/)/g) ?? [])
    .map((block) => block.replace(/^ \* ?/gm, ''));
  const blocks = read('docs/plugins.md').match(/(?<=^```[jt]s\n)[^]*?(?=^```)/gm);
  const pick = (among, words) => among.find((block) => block.includes(words));
  const [example, guide] = [examples, blocks].map((among) => (words) => pick(among, words));
  const [imports] = guide('Dialect<string>').split('\n\n');
  const shop = "const db = sqlite('shop.db');";

  const { path, write, parts } = workspace();
  symlinkSync(pathOf('apps/cli/node_modules'), path('node_modules'));
  new Driver(path('shop.db')).exec(TABLES).close();
  write('package.json', '{ "type": "module" }');
  write(
    'contracts.ts',
    `${imports}${GIVEN}
    async function openTinyExecutor(url: string) { const client = await connect(url); ${example('executor:')} return executor; }
    ${example('dialect: Dialect')}
    console.log((await db.fetch('SELECT id FROM orders')).length);
    const byRemainder = await (async () => { ${shop} ${example('byRemainder: Splitter').replace('out/', 'remainders/')} return byRemainder; })();
    { ${shop} ${example('rowCounts: Format').replace('out/', 'counts/')} }
    { ${shop} const url = 'bucket:'; ${example('bucketStore')} console.log([...files.keys()].sort().join()); }
    { ${shop} ${example('countRows: Sink').replace(/await (db.writeTo.*);/, 'console.log(await $1);')} }
    ${example('satisfies Plugin')}`,
  );
  write('dialect.ts', GIVEN + guide('Dialect<string>').replace("'page'", '$&, splitSize: 4').replace('out/', 'tiny/'));
  write('format.js', guide('firstColumn'));
  write(
    'main.js',
    `import './contracts.js'; import './dialect.js'; import firstColumn from './format.js';
    import { sqlite } from '@querybasket/sqlite'; ${shop}
    ${guide('function byTenant')} ${guide('writeTo')} console.log(total);
    await db.extract('SELECT id FROM invoices', { to: 'ids.txt', format: firstColumn(), splitSize: 2, threads: true });`,
  );
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: path(), env: { ...process.env, FORCE_COLOR: '0' } }).catch((error) =>
      expect.fail(error.stdout + error.message),
    );
  const flags = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  await run(
    pathOf('node_modules/.bin/tsc'),
    ...flags,
    '--typeRoots',
    pathOf('node_modules/@types'),
    'contracts.ts',
    'dialect.ts',
  );
  const { stdout } = await run(process.execPath, 'main.js');

  expect(examples, 'examples that this test runs').toHaveLength(7);
  expect(stdout).toMatch(/^6\n_manifest\.json,part-[\d-]+\.csv\n6\n9099n\n$/);
  const lineCounts = (directory) => parts(directory).map((part) => readFileSync(part, 'utf8').split('\n').length - 2);
  expect(['remainders', 'tiny', 'out'].map(lineCounts)).toEqual([
    [1, 2, 2, 1],
    [4, 2],
    [1, 2, 2, 1],
  ]);
  expect(readFileSync(parts('counts')[0], 'utf8')).toBe('6\n');
  expect(readFileSync(path('ids.txt'), 'utf8')).toBe('1\n2\n3\n4\n5\n6\n');
});
