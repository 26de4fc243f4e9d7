import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { missing, startPostgres } from '@querybasket/servers';
import { BIN, duckdb, workspace } from './command.js';

const SCRIPT = join(import.meta.dirname, '../../../examples/nightly-export/export.sh');

test.skipIf(await missing('postgres'))('the nightly export takes one day, and starts over after a change', async () => {
  const server = await startPostgres();
  onTestFinished(server.stop);
  await server.sql(`
    CREATE TABLE orders AS SELECT g AS id, DATE '2031-03-08' + g % 3 AS placed_on FROM generate_series(1, 30) g;
    CREATE TABLE payments AS SELECT id AS order_id, 2.50 AS amount FROM orders`);
  const { path } = workspace();
  symlinkSync(BIN, path('querybasket'));
  const env = { ...process.env, SHOP_URL: server.url, PATH: path() + delimiter + process.env.PATH };
  async function exported() {
    await promisify(execFile)(SCRIPT, ['2031-03-09', path('shop')], { env });
    const count = (table) => `(SELECT count(*)::int FROM '${path('shop/2031-03-09', table, '*.parquet')}')`;
    return (await duckdb(`SELECT ${count('orders')}, ${count('payments')}`))[0];
  }

  expect(await exported()).toEqual([10, 10]);
  await server.sql('DELETE FROM payments WHERE order_id = 1');
  expect(await exported()).toEqual([10, 9]);
});
