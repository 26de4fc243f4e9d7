import { createDatabase } from '@querybasket/core';
import { getScope } from '@querybasket/core/engine';
import { createCluster } from '@querybasket/join';
import { sqlite } from '@querybasket/sqlite';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { databasesOf, run, scratchTables, sqliteNode } from './nodes.js';
import { loadReference, referenceCluster, referenceExamples } from './reference.js';

const DIRECTED = 'SELECT DEPTNAME, LASTNAME FROM DEPARTMENT, EMPLOYEE WHERE ADMRDEPT = WORKDEPT';

function twoNodes(tables, more = {}) {
  const nodes = { A: sqliteNode(), B: sqliteNode() };
  Object.values(nodes).forEach((node) => onTestFinished(node.stop));
  return { ...nodes, nodes, cluster: createCluster({ nodes: databasesOf(nodes), tables, ...more }) };
}

const numbers = (count) => `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

describe('the employees on three files', () => {
  const nodes = { SYSA: sqliteNode(), SYSB: sqliteNode(), SYSC: sqliteNode() };
  beforeAll(() => loadReference(nodes));
  afterAll(() => Promise.all(Object.values(nodes).map((node) => node.stop())));
  const cluster = referenceCluster(nodes);

  referenceExamples(nodes);

  it.each([
    ['SELECT 1 FROM EMPLOYEE RIGHT JOIN DEPARTMENT ON 1 = 1', 'UNSUPPORTED', 'RIGHT JOIN'],
    ['SELECT 1 FROM EMPLOYEE\n\u00a0LEFT JOIN DEPARTMENT ON 1 = 1', 'INVALID_QUERY', 'no-break'],
    ['SELECT 1 FROM EMPLOYEE FULL JOIN DEPARTMENT ON 1 = 1', 'UNSUPPORTED', 'FULL JOIN'],
    ['SELECT 1 FROM EMPLOYEE WHERE JOB IN (SELECT 1)', 'UNSUPPORTED', 'subquery'],
    ['SELECT rank() OVER () FROM EMPLOYEE', 'UNSUPPORTED', 'window'],
    ['SELECT random() FROM EMPLOYEE', 'UNSUPPORTED', 'random()'],
    ['SELECT JOB FROM EMPLOYEE UNION SELECT JOB FROM EMPLOYEE', 'UNSUPPORTED', 'UNION'],
    ['SELECT 1 FROM EMPLOYEE WHERE EMPNO = 10', 'UNSUPPORTED', 'EMPLOYEE.EMPNO (text)'],
    ['SELECT JOB, count(*) FROM EMPLOYEE', 'INVALID_QUERY', 'neither grouped'],
    ['SELECT JOB FROM EMPLOYEE a, EMPLOYEE b', 'INVALID_QUERY', 'more than one column'],
    ['SELECT nope FROM EMPLOYEE', 'UNKNOWN_COLUMN', 'nope'],
    ['SELECT 1 FROM nope', 'INVALID_OPTION', 'no table "nope"'],
    ['DROP TABLE EMPLOYEE', 'INVALID_QUERY', 'one SELECT'],
    ['SELECT 1 FROM EMPLOYEE; DROP TABLE EMPLOYEE', 'INVALID_QUERY', 'one SELECT'],
    ['SELECT FROM WHERE', 'INVALID_QUERY', 'syntax error'],
    ['', 'INVALID_QUERY', 'one SELECT'],
    [`SELECT ${'1+'.repeat(5000)}1 FROM EMPLOYEE`, 'LIMIT_EXCEEDED', 'operators'],
  ])('refuses by name, case %#', async (sql, code, words) => {
    await expect(run(cluster, sql)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it('keeps literals, parameters and names as they were written', async () => {
    const sql = `SELECT 9223372036854775807 AS Big, 'a''b\\--' AS "x""y", :p AS p, e.lastname, SALARY -1 -1
      FROM EMPLOYEE e WHERE EMPNO = :who -- the first`;
    const rows = [];
    for await (const row of cluster.rows({ sql, params: { p: "'; DROP", who: '000010' } })) rows.push(row);
    expect(rows).toEqual([{ Big: 2n ** 63n - 1n, 'x"y': "a'b\\--", p: "'; DROP", LASTNAME: 'Haas', column5: 41248 }]);
  });

  it('limits rows that have no order, and gives Arrow', async () => {
    let rows = 0;
    for await (const batch of cluster.read('SELECT * FROM EMPLOYEE LIMIT 5 OFFSET 2')) rows += batch.numRows;
    expect(rows).toBe(5);
    expect((await run(cluster, 'SELECT EMPNO FROM EMPLOYEE LIMIT 5 OFFSET 6')).rows).toHaveLength(2);
  });

  it.each([
    ['auto', 0],
    ['page', 3],
  ])('drops its scratch tables when it is cancelled, fails or is left: %s', async (consistency, seenByOthers) => {
    const controller = new AbortController();
    const cancelled = run(cluster, DIRECTED, {
      consistency,
      signal: controller.signal,
      onMovement: () => controller.abort(),
    });
    await expect(cancelled).rejects.toMatchObject({ code: 'CANCELLED' });
    const failing = `SELECT abs(-9223372036854775807 - 1) FROM DEPARTMENT, EMPLOYEE WHERE MGRNO = EMPNO`;
    await expect(run(cluster, failing, { consistency })).rejects.toMatchObject({ code: 'QUERY_FAILED' });
    const rows = cluster.rows(DIRECTED, { consistency });
    await rows.next();
    expect(await scratchTables(nodes)).toHaveLength(seenByOthers);
    await rows.return();
    expect(await scratchTables(nodes)).toEqual([]);
  });

  it("removes a dead run's tables, and leaves one that may be alive", async () => {
    const [dead, alive] = [25, 11].map(
      (hours) => `qb_tmp_${Math.floor(Date.now() / 1000 - hours * 3600).toString(36)}_abcdef_1`,
    );
    for (const table of [dead, alive, 'qb_tmp_mine']) await nodes.SYSA.sql(`CREATE TABLE ${table} (x)`);
    await run(cluster, DIRECTED);
    expect(await scratchTables(nodes)).toEqual(['qb_tmp_mine', alive].sort());
    await nodes.SYSA.sql(`DROP TABLE ${alive}; DROP TABLE qb_tmp_mine`);
  });

  it('fails rather than lose rows when a scratch table is emptied', async () => {
    const onMovement = () => {
      const table = nodes.SYSA.driver
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'qb%'")
        .pluck()
        .get();
      nodes.SYSA.driver.exec(`DELETE FROM ${table}`);
    };
    await expect(run(cluster, DIRECTED, { consistency: 'page', onMovement })).rejects.toThrow(
      'no longer has its 2 rows',
    );
  });

  it('reads a node in the snapshot of withSnapshot, and gives it no scratch table', async () => {
    const { rows, movements } = await nodes.SYSA.db.withSnapshot(
      (db) => run(referenceCluster({ ...nodes, SYSA: { db } }), DIRECTED),
      { concurrency: 1 },
    );
    expect(rows).toHaveLength(8);
    expect(movements.map(({ to }) => to)).not.toContain('SYSA');
  });

  it('stops when a snapshot passes maxSnapshotAge', async () => {
    const db = sqlite(nodes.SYSA.driver.name, { maxSnapshotAge: 1 });
    onTestFinished(() => db.close());
    await expect(run(referenceCluster({ ...nodes, SYSA: { db } }), DIRECTED)).rejects.toMatchObject({
      code: 'SNAPSHOT_TOO_OLD',
    });
  });

  it('only reads a read-only node', async () => {
    const { rows, movements } = await run(referenceCluster(nodes, { readOnly: ['SYSA'] }), DIRECTED);
    expect(rows).toHaveLength(8);
    expect(movements.map(({ to }) => to)).not.toContain('SYSA');
    await expect(run(referenceCluster(nodes, { readOnly: Object.keys(nodes) }), DIRECTED)).rejects.toMatchObject({
      code: 'PERMISSION_DENIED',
      remedy: expect.stringContaining('CREATE'),
    });
  });
});

it('chooses by bytes, after filters, while each file is both read and written', async () => {
  const { A, cluster } = twoNodes({
    big: { nodes: ['A', 'B'], key: ['id'] },
    small: { nodes: ['A', 'B'], key: ['id'] },
  });
  await cluster.distribute(A.db, `${numbers(80_000)} SELECT i AS id, i % 10 + 1 AS ref FROM n`, { table: 'big' });
  await cluster.distribute(A.db, `${numbers(10)} SELECT i AS id FROM n`, { table: 'small' });
  const sql = 'SELECT count(*), sum(big.id) FROM big JOIN small ON big.ref = small.id';
  expect((await cluster.explain(sql)).joins).toMatchObject([{ strategy: 'broadcast', estimatedRows: 20 }]);
  expect((await cluster.explain(`${sql} WHERE big.id < 9`)).joins).toMatchObject([
    { strategy: 'directed', estimatedRows: 8 },
  ]);
  expect((await run(cluster, sql, { strategy: 'repartitioned' })).rows).toEqual([[80_000n, 3_200_040_000n]]);
});

it('lets a collation that ignores case decide, by broadcast', async () => {
  const { A, B, nodes, cluster } = twoNodes({
    l: { nodes: ['A', 'B'], key: ['k'] },
    r: { nodes: ['A', 'B'], key: ['k'] },
  });
  for (const node of Object.values(nodes))
    await node.sql('CREATE TABLE l (k TEXT); CREATE TABLE r (k TEXT COLLATE NOCASE)');
  await A.sql("INSERT INTO l VALUES ('d'); INSERT INTO r VALUES ('A')");
  await B.sql("INSERT INTO l VALUES ('a'); INSERT INTO r VALUES ('a')");
  const sql = 'SELECT l.k, r.k FROM l JOIN r ON r.k = l.k';
  expect((await cluster.explain(sql)).joins).toMatchObject([
    { strategy: 'broadcast', reason: expect.stringContaining('NOCASE') },
  ]);
  expect((await run(cluster, sql)).rows.sort()).toEqual([
    ['a', 'A'],
    ['a', 'a'],
  ]);
  expect((await run(cluster, sql, { exactText: true })).rows).toEqual([['a', 'a']]);
  expect((await run(cluster, 'SELECT count(*) FROM r GROUP BY k')).rows).toEqual([[2n]]);
  await expect(run(cluster, sql, { strategy: 'directed' })).rejects.toThrow('would not give the right rows');
});

it('still finds the matches of a value that a list leaves out', async () => {
  const placement = { list: { A: [1], B: [2] } };
  const { A, B, cluster } = twoNodes({ l: { nodes: ['A', 'B'], key: ['k'], placement }, r: { nodes: ['A'] } });
  await A.sql('CREATE TABLE l (k INT); CREATE TABLE r (k INT); INSERT INTO r VALUES (3)');
  await B.sql('CREATE TABLE l (k INT); INSERT INTO l VALUES (3)');
  const { rows, warnings } = await run(cluster, 'SELECT r.k FROM l, r WHERE l.k = r.k', { strategy: 'directed' });
  expect(rows).toEqual([[3n]]);
  expect(warnings).toEqual([expect.stringContaining('No node owns')]);
});

it('takes only rows and plain filters from an engine whose SQL it does not know', async () => {
  const { A, B } = twoNodes({});
  await A.sql("CREATE TABLE l (k INT, s TEXT); INSERT INTO l VALUES (1, 'a'), (2, 'b'), (3, 'b'), (NULL, 'b')");
  await B.sql('CREATE TABLE r (k INT); INSERT INTO r VALUES (1), (2), (2), (3)');
  const stranger = createDatabase(
    { ...getScope(A.db).connections.dialect, name: 'other', joinRules: undefined },
    { filename: A.driver.name, timeout: 5000 },
  );
  const cluster = createCluster({
    nodes: { A: stranger, B: B.db },
    tables: { l: { nodes: ['A'] }, r: { nodes: ['B'] } },
  });
  const { rows, movements } = await run(
    cluster,
    "SELECT count(*) FROM l JOIN r ON l.k = r.k WHERE l.k < 3 AND s = 'b'",
  );
  expect(rows).toEqual([[2n]]);
  expect(movements).toEqual([{ what: 'l', from: 'A', to: 'B', rows: 2 }]);
  const left = "SELECT r.k, l.k FROM r LEFT JOIN l ON l.k = r.k AND s = 'a' WHERE r.k <> 2 ORDER BY 1";
  expect((await run(cluster, left)).rows).toEqual([
    [1n, 1n],
    [3n, null],
  ]);
  expect((await run(cluster, 'SELECT s, count(*) FROM l GROUP BY s ORDER BY s')).rows).toEqual([
    ['a', 1n],
    ['b', 3n],
  ]);
});

it('treats two names for one database as one node', async () => {
  const { A } = twoNodes({});
  await A.sql('CREATE TABLE l (k INT); CREATE TABLE r (k INT); INSERT INTO l VALUES (1); INSERT INTO r VALUES (1)');
  const join = (tables) =>
    run(createCluster({ nodes: { A: A.db, B: A.db }, tables }), 'SELECT l.k FROM l, r WHERE l.k = r.k');
  const r = { nodes: ['B'], key: ['k'], placement: { list: { B: [1] } } };
  expect(await join({ l: { nodes: ['A'] }, r })).toMatchObject({ rows: [[1n]], movements: [] });
  await expect(join({ l: { nodes: ['A', 'B'] }, r })).rejects.toThrow('would count twice');
});

describe('distribute', () => {
  const tables = { t: { nodes: ['A', 'B'], key: ['id'], placement: { range: { A: [1, 3], B: [3, 6] } } } };
  const ids = (node) => node.driver.prepare('SELECT id FROM t ORDER BY 1').pluck().all();
  const upTo = (count) => `${numbers(count)} SELECT i AS id FROM n`;

  it('replaces a table only when asked', async () => {
    const { A, B, nodes, cluster } = twoNodes(tables);
    expect(await cluster.distribute(A.db, upTo(5), { table: 't' })).toEqual({
      rows: 5,
      nodes: [
        { node: 'A', rows: 2 },
        { node: 'B', rows: 3 },
      ],
    });
    await expect(cluster.distribute(A.db, upTo(3), { table: 't' })).rejects.toMatchObject({ code: 'OUTPUT_EXISTS' });
    await cluster.distribute(A.db, upTo(3), { table: 't', overwrite: true });
    expect([ids(A), ids(B), await scratchTables(nodes)]).toEqual([[1, 2], [3], []]);
  });

  it('leaves nothing when a key has no node', async () => {
    const { A, B, cluster } = twoNodes(tables);
    await expect(cluster.distribute(A.db, upTo(6), { table: 't' })).rejects.toThrow('owns the key "6"');
    expect([await A.tables(), await B.tables()]).toEqual([[], []]);
  });

  it("puts the first node's table back when the last cannot take the name", async () => {
    const { A, B, nodes, cluster } = twoNodes(tables);
    await A.sql('CREATE TABLE t (id INT); INSERT INTO t VALUES (99)');
    await B.sql('CREATE VIEW t AS SELECT 1');
    await expect(cluster.distribute(A.db, upTo(5), { table: 't', overwrite: true })).rejects.toThrow('On B');
    expect([ids(A), await scratchTables(nodes)]).toEqual([[99], []]);
  });
});
