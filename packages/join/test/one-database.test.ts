import { createCluster } from '@querybasket/join';
import { missing } from '@querybasket/servers';
import { beforeAll, describe, expect, it } from 'vitest';
import { databasesOf, run, scratchTables, serverNode, sqliteNode } from './nodes.js';

describe.skipIf((await missing('postgres')) || (await missing('mariadb')))("each engine's own meaning", () => {
  const nodes = {};
  const cluster = () =>
    createCluster({
      nodes: databasesOf(nodes),
      tables: {
        ...Object.fromEntries(Object.keys(nodes).map((node) => [node, { nodes: [node] }])),
        both: { nodes: ['S', 'P'], key: ['id'], placement: 'modulo' },
        loose: { nodes: ['S', 'P'] },
        lite: { nodes: ['S'] },
        parent_s: { nodes: ['S'] },
        parent_p: { nodes: ['P'] },
        parent_m: { nodes: ['M'] },
      },
    });

  beforeAll(async () => {
    [nodes.P, nodes.M, nodes.S] = await Promise.all([serverNode('postgres'), serverNode('mariadb'), sqliteNode()]);
    await nodes.S.sql(`CREATE TABLE s (id INTEGER, ci TEXT COLLATE NOCASE, c TEXT COLLATE RTRIM, t TEXT);
      INSERT INTO s VALUES (1, 'abc', 'a ', 'abc'), (2, 'ABC', 'a', 'ABC'), (3, 'b', NULL, 'B')`);
    await nodes.P
      .sql(`CREATE EXTENSION citext; CREATE TABLE p (id int, ci citext, c char(3), f real, t text COLLATE "und-x-icu", plain text);
      INSERT INTO p VALUES (1, 'abc', 'a', 0.1, 'é', 'abc'), (2, 'ABC', 'b', 0.5, 'é', 'a ')`);
    await nodes.M
      .sql(`CREATE TABLE m (id int unsigned, ci char(3) COLLATE utf8mb4_general_ci, bin char(3) COLLATE utf8mb4_bin);
      INSERT INTO m VALUES (1, 'abc', 'abc'), (2, 'ABC', 'ABC')`);
    return () => Promise.all(Object.values(nodes).map((node) => node.stop()));
  });

  it.each([
    ['S', "SELECT id FROM s WHERE upper(ci) = 'abc'"],
    ['S', "SELECT id FROM s WHERE c || '' = 'a '"],
    ['S', 'SELECT a.id, b.id AS other FROM s a JOIN s b ON lower(a.ci) = b.t ORDER BY 1, 2'],
    ['S', 'SELECT a.id, b.id AS other FROM s a JOIN s b ON lower(a.t) = b.ci ORDER BY 1, 2'],
    ['S', "SELECT count(*) FROM s GROUP BY coalesce(ci, '-')"],
    ['S', "SELECT id FROM s ORDER BY ci || ''"],
    ['P', "SELECT id FROM p WHERE c || '' = 'a '"],
    ['P', "SELECT id FROM p WHERE coalesce(c, 'z') = 'a '"],
    ['P', "SELECT id FROM p WHERE upper(ci) = 'abc'"],
    ['P', "SELECT id FROM p WHERE f = '0.1'"],
    ['P', 'SELECT -f, coalesce(f, 0) FROM p ORDER BY id'],
    ['P', "SELECT upper(t || 'x') FROM p GROUP BY t || 'x'"],
    ['M', 'SELECT -id FROM m ORDER BY id'],
  ])('on %s: %s', async (node, sql) => {
    const text = (rows) => rows.map((row) => Object.values(row).join());
    expect(text((await run(cluster(), sql)).rows)).toEqual(text(await nodes[node].db.fetch(sql)));
  });

  it.each([
    ['S', 'a.t = b.ci'],
    ['S', 'a.ci = b.t'],
    ['P', 'a.ci = b.plain'],
    ['P', 'a.c = b.plain'],
    ['M', 'a.ci = b.bin'],
  ])('lets %s choose between two collations: %s', async (node, condition) => {
    const sql = `SELECT a.id, b.id AS other FROM ${node.toLowerCase()} a JOIN ${node.toLowerCase()} b ON ${condition} ORDER BY 1, 2`;
    const expected = (await nodes[node].db.fetch(sql)).map(Object.values);
    for (const strategy of ['auto', 'broadcast']) {
      expect(await run(cluster(), sql, { strategy })).toMatchObject({ rows: expected, warnings: [] });
    }
  });

  it('matches a 4-byte float with itself on a shard that keeps 8 bytes', async () => {
    const floats = 'SELECT n AS id, CAST(0.1 AS real) AS f FROM generate_series(1, 2) n';
    await cluster().distribute(nodes.P.db, floats, { table: 'both' });
    expect((await run(cluster(), 'SELECT count(*) FROM "both" a JOIN "both" b ON a.f = b.f')).rows).toEqual([[4n]]);
  });

  it("gives an untyped shard the others' type only while it holds no text", async () => {
    await nodes.P.sql('CREATE TABLE loose (k int); INSERT INTO loose VALUES (7)');
    await nodes.S.sql('CREATE TABLE loose (k); INSERT INTO loose VALUES (NULL)');
    expect((await run(cluster(), 'SELECT k FROM loose ORDER BY k')).rows).toEqual([[7], [null]]);
    await nodes.S.sql("INSERT INTO loose VALUES ('007')");
    await expect(run(cluster(), 'SELECT k FROM loose')).rejects.toThrow('text on S and int32 on P');
  });

  it('asks for a type where decimals on SQLite alone would sort as text', async () => {
    const load = (types) =>
      cluster().distribute(nodes.P.db, 'SELECT unnest(ARRAY[9.75, 10]) AS price', { table: 'lite', types });
    await expect(load()).rejects.toMatchObject({
      code: 'VALUE_UNREPRESENTABLE',
      remedy: expect.stringContaining("price: 'float64'"),
    });
    await load({ price: 'float64' });
    expect((await run(cluster(), 'SELECT max(price) FROM lite')).rows).toEqual([[10]]);
  });

  const family = (
    parent,
  ) => `CREATE TABLE ${parent} (id int PRIMARY KEY CHECK (id > 0)); INSERT INTO ${parent} VALUES (1);
    CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES ${parent} (id) ON DELETE CASCADE); INSERT INTO child VALUES (1)`;
  const replace = (table) => cluster().distribute(nodes.S.db, 'SELECT id FROM s', { table, overwrite: true });

  it('replaces a SQLite table under its views, and leaves the rows that refer to it', async () => {
    await nodes.S.sql(`${family('parent_s')}; CREATE VIEW seen AS SELECT * FROM parent_s`);
    await replace('parent_s');
    const count = (table) => nodes.S.driver.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
    expect([count('child'), count('seen')]).toEqual([1, 3]);
  });

  it.each([
    ['P', 'parent_p'],
    ['M', 'parent_m'],
  ])('refuses to replace a table on %s while others would go on using the old one', async (node, table) => {
    await nodes[node].sql(family(table));
    await expect(replace(table)).rejects.toThrow('child');
    expect(await scratchTables(nodes)).toEqual([]);
    await nodes[node].sql('DROP TABLE child');
    expect((await replace(table)).rows).toBe(3);
  });
});
