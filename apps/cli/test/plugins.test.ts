import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createClient } from '@querybasket/orchestrator';
import { missing, startRedis } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import Driver from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { byTenant } from '../../../examples/tenant-splitter/plugin.js';
import { loadPlugins } from '../src/plugins.js';
import { expectFailure, until, workspace } from './command.js';

const pathOf = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
const TENANTS = pathOf('examples/tenant-splitter/plugin.js');
const INVOICES = 'SELECT id, tenant FROM invoices';
const PAGES = ['4,', '1,acme 3,acme', '2,globex 6,globex', "5,o'hare"];
const SHOP = `
  import { sqlite } from ${JSON.stringify(pathOf('packages/sqlite/dist/index.js'))};
  export default { schemes: { shop: (url, options) => sqlite(url.slice('shop:'.length), options) } };`;

function withInvoices(env?) {
  const space = workspace(env);
  const setup = readFileSync(pathOf('examples/tenant-splitter/invoices.sql'), 'utf8');
  new Driver(space.path('shop.db')).exec(setup).close();
  const pages = (directory) =>
    space.parts(directory).map((part) => readFileSync(part, 'utf8').trim().split(/\r?\n/).slice(1).join(' '));
  return { ...space, pages };
}

test("the splitter example's program gives a total for each tenant", async () => {
  const program = [pathOf('examples/tenant-splitter/run.js'), withInvoices().path('shop.db')];
  const { stdout } = await promisify(execFile)(process.execPath, program);
  expect(stdout).toBe("(none): 99\nacme: 1500\nglobex: 500\no'hare: 7000\n");
});

test('--plugin takes a path or a package, and adds splitters and schemes', async () => {
  const { succeed, write, path, pages } = withInvoices();
  mkdirSync(path('node_modules/shop'), { recursive: true });
  write('node_modules/shop/package.json', '{ "type": "module", "exports": { "import": "./main.js" } }');
  write('node_modules/shop/main.js', SHOP);
  const flags = ['--strategy', 'tenant', '--plugin', 'shop', '--plugin', TENANTS, '--plugin', TENANTS];
  await succeed('extract', 'shop:shop.db', INVOICES, '--to', 'out/', '--format', 'csv', ...flags);
  expect(pages('out')).toEqual(PAGES);
});

test("the config file's plug-ins are found from its own directory, for a join too", async () => {
  const { succeed, write, path } = withInvoices();
  mkdirSync(path('etc'));
  write('etc/shop.mjs', SHOP);
  write('etc/config.json', JSON.stringify({ plugins: ['./shop.mjs'] }));
  write(
    'cluster.json',
    JSON.stringify({ version: 1, nodes: { a: 'shop:shop.db' }, tables: { invoices: { nodes: ['a'] } } }),
  );
  const flags = ['--cluster', 'cluster.json', '--config', 'etc/config.json', '--format', 'csv'];
  const { stdout } = await succeed('join', 'SELECT cents FROM invoices WHERE id = 5', ...flags);
  expect(stdout.trim().split(/\r?\n/)).toEqual(['cents', '7000']);
});

test.skipIf(await missing('redis'))("a worker serves a plug-in's scheme, and a job carries no code", async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const { start, run, write, path, pages } = withInvoices({ QUERYBASKET_REDIS_URL: redis.url });
  write('shop.mjs', SHOP);
  const worker = start(['worker', '--db', 'shop=shop:shop.db', '--plugin', 'shop.mjs']);
  const [client, db] = [createClient({ redis: redis.url }), sqlite(path('shop.db'))];
  onTestFinished(async () => void (await Promise.all([client.close(), db.close()])));

  const request = { database: 'shop', query: INVOICES, to: path('out/'), format: 'csv' };
  await expect(client.enqueue({ ...request, strategy: byTenant })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('cannot carry code'),
    remedy: expect.stringContaining('enqueue the basket'),
  });
  const refused = await run('enqueue', 'shop', INVOICES, '--to', 'out/', '--strategy', 'tenant');
  expectFailure(refused, 2, 'INVALID_OPTION');
  expect(refused.stderr).toContain('only the built-in strategies');

  await until(() => worker.seen.stderr.includes('worker.ready'));
  await (await client.enqueue({ ...request, query: await db.split(INVOICES, { strategy: byTenant }) })).wait();
  expect(pages('out')).toEqual(PAGES);
});

test.each([
  ['export const splitters = {};', 'has no default export'],
  ['export default () => {};', 'expected object'],
  ['export default {};', 'adds nothing'],
  ['export default { splitter: {} };', 'Unrecognized key: "splitter"'],
  ['export default { splitters: { mine: {} } };', 'splitters.mine: expected a function'],
  ['export default { schemes: { "tiny://": () => {} } };', 'without its colon'],
  ['export default { schemes: { postgresql: () => {} } };', 'the scheme postgresql, which already exists'],
  ['export default { splitters: { key: () => {} } };', 'the strategy key, which already exists'],
  ['export default {', 'Could not load the plug-in'],
  ['throw new Error("no licence");', 'no licence'],
  ['import "./gone.js";', 'gone.js'],
])('the plug-in %s is refused', async (source, words) => {
  const { write, path } = workspace();
  // Node, rather than the test runner, loads what is under dist/.
  mkdirSync(path('dist'));
  write('dist/bad.mjs', source);
  const loading = loadPlugins({ plugin: [path('dist/bad.mjs')] });
  await expect(loading).rejects.toMatchObject({ code: 'INVALID_OPTION', message: expect.stringContaining(words) });
});

test.each(['./missing.js', 'not-installed', '.', 'data:text/javascript,'])('%s is no plug-in', async (name) => {
  await expect(loadPlugins({ plugin: [name] })).rejects.toThrow('neither a file nor an installed package');
});

test.each([
  ['() => ({})', 'gave no database'],
  ['(url) => { throw new TypeError(url.slice(5)); }', 'threw TypeError'],
])('the scheme %s is refused without showing the password', async (open, words) => {
  const { write, run } = workspace();
  write('bad.mjs', `export default { schemes: { tiny: ${open} } };`);
  const result = await run('split', 'tiny://ann:hunter2@host/db', 'SELECT 1', '--plugin', 'bad.mjs');
  expectFailure(result, 2, 'INVALID_OPTION');
  expect(result.stderr).toContain(words);
  expect(result.stderr).not.toContain('hunter2');
});
