import { createCluster } from '@querybasket/join';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { databasesOf, run, scratchTables, sqliteNode } from './nodes.js';

const nodes = { A: sqliteNode(), B: sqliteNode() };
const placed = { nodes: ['A', 'B'], key: ['k'], placement: 'modulo' };
const clusterOf = (more = {}) =>
  createCluster({ nodes: databasesOf(nodes), tables: { l: placed, r: placed }, ...more });
const fill = (node, left, right) =>
  nodes[node].sql(`DROP TABLE IF EXISTS l; CREATE TABLE l (k INT, v INT); INSERT INTO l (k) VALUES ${left};
    UPDATE l SET v = k; DROP TABLE IF EXISTS r; CREATE TABLE r (k INT); INSERT INTO r VALUES ${right}`);
const MISPLACED = 'r has a row on A whose key (k) is "5", which the cluster places on B.';
const COLLOCATED = 'SELECT count(*) FROM l JOIN r ON l.k = r.k';

beforeEach(() => Promise.all([fill('A', '(2), (4)', '(2), (4), (5)'), fill('B', '(1), (3), (5)', '(1), (3)')]));
afterAll(() => Promise.all(Object.values(nodes).map((node) => node.stop())));

it.each([
  ['a collocated join', COLLOCATED],
  ['a directed join', 'SELECT count(*) FROM l JOIN r ON l.v = r.k'],
  ['a directed left join', 'SELECT count(r.k) FROM l LEFT JOIN r ON l.v = r.k'],
])('plans around a misplaced row in %s', async (_, sql) => {
  expect(await run(clusterOf(), sql)).toMatchObject({ rows: [[5n]], warnings: [expect.stringContaining(MISPLACED)] });
  expect(await scratchTables(nodes)).toEqual([]);
});

it('groups in two steps where a group is on two nodes', async () => {
  await nodes.B.sql('INSERT INTO r VALUES (5)');
  const { rows } = await run(clusterOf(), 'SELECT k, count(*) FROM r WHERE k > 4 GROUP BY k');
  expect(rows).toEqual([[5n, 2n]]);
});

it('notices a NULL on the wrong node of a hash', async () => {
  await Promise.all([fill('A', '(NULL)', '(1)'), fill('B', '(NULL)', '(1)')]);
  const cluster = clusterOf({ tables: { l: { nodes: ['A', 'B'], key: ['k'] } } });
  expect((await run(cluster, 'SELECT count(*) FROM l GROUP BY k')).rows).toEqual([[2n]]);
});

it('finds the match of a left row whose key no node owns', async () => {
  const r = { ...placed, placement: { list: { A: [2, 4, 5], B: [1] } } };
  const cluster = clusterOf({ tables: { l: { nodes: ['A', 'B'] }, r } });
  const { rows, warnings } = await run(cluster, 'SELECT count(r.k) FROM l LEFT JOIN r ON l.k = r.k');
  expect(rows).toEqual([[5n]]);
  expect(warnings).toEqual([expect.stringContaining('is "3", which the cluster places on no node')]);
});

it('ignores a misplaced row that the filters leave out, or that the plan does not rely on', async () => {
  const filtered = await run(clusterOf(), `${COLLOCATED} WHERE r.k < 5`, { strategy: 'collocated' });
  expect(filtered).toMatchObject({ rows: [[4n]], warnings: [] });
  expect(await run(clusterOf(), COLLOCATED, { strategy: 'broadcast' })).toMatchObject({ rows: [[5n]], warnings: [] });
});

it.each([
  ['its strategy was asked for', {}, { strategy: 'collocated' }],
  ['no node can take a scratch table', { readOnly: ['A', 'B'] }, {}],
])('names the table, node and key where %s', async (_, more, options) => {
  await expect(run(clusterOf(more), 'SELECT l.k FROM l JOIN r ON l.k = r.k', options)).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining(MISPLACED),
  });
});
