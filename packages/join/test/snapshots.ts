import { createCluster } from '@querybasket/join';
import { describe, expect, it } from 'vitest';
import { databasesOf, run, scratchTables, watched } from './nodes.js';

/** `nodes` is filled before the tests run. `name` is the node under test, and `other` holds the second shard. */
export function snapshotTests(nodes, name, other) {
  const clusterOf = (tables, after) =>
    createCluster({ nodes: { ...databasesOf(nodes), [name]: watched(nodes[name].db, after) }, tables });
  const create = (node, columns, tables) =>
    nodes[node].sql(
      Object.entries(tables)
        .map(
          ([table, rows]) =>
            `DROP TABLE IF EXISTS ${table}; CREATE TABLE ${table} (${columns}); INSERT INTO ${table} VALUES ${rows};`,
        )
        .join(''),
    );

  describe(`with a writer on ${name}`, () => {
    it.each(['directed', 'repartitioned', 'broadcast'])('reads two tables in one snapshot: %s', async (strategy) => {
      await create(name, 'k int, amount int', { debit: '(1, 100)', credit: '(1, 0)' });
      const transfer = 'BEGIN; UPDATE debit SET amount = amount - 1; UPDATE credit SET amount = amount + 1; COMMIT';
      const tables = { debit: { nodes: [name] }, credit: { nodes: [name], key: ['k'] } };
      const cluster = clusterOf(tables, () => nodes[name].sql(transfer));
      const sql = 'SELECT d.amount + c.amount FROM debit d JOIN credit c ON d.k = c.k';
      expect((await run(cluster, sql, { strategy })).rows).toEqual([[100n]]);
      expect((await run(cluster, sql, { strategy, consistency: 'page' })).rows).not.toEqual([[100n]]);
      expect(await scratchTables(nodes)).toEqual([]);
    });

    it('checks the placement in the snapshot that it then joins in', async () => {
      await create(name, 'k int', { lefts: '(0)', rights: '(0)' });
      await create(other, 'k int', { lefts: '(1)', rights: '(1), (3)' });
      const placed = { nodes: [name, other], key: ['k'], placement: 'modulo' };
      const cluster = clusterOf({ lefts: placed, rights: placed }, async (sql) => {
        if (/DISTINCT.*lefts/.test(sql)) await nodes[name].sql('INSERT INTO lefts VALUES (3)');
      });
      const sql = 'SELECT count(*), count(r.k) FROM lefts l LEFT JOIN rights r ON l.k = r.k';
      expect(await run(cluster, sql)).toMatchObject({ rows: [[2n, 2n]], warnings: [] });
      expect((await run(cluster, sql)).rows).toEqual([[3n, 3n]]);
    });
  });
}
