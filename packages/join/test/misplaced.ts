import { createCluster } from '@querybasket/join';
import { expect, it } from 'vitest';
import { databasesOf, insert, run, sqliteNode, watched } from './nodes.js';

const ROWS = [-7, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 13].map((k) => [k, `é${k} `]);

/** `nodes` is filled before the tests run. `hashing` are those whose server can work out the hash. */
export function misplacedRowTests(nodes, [first, second, third], hashing = []) {
  const all = [first, second, third];
  const keys = ROWS.map(([k]) => k);
  const list = { [first]: keys.slice(0, 4), [second]: keys.slice(4, 8), [third]: keys.slice(8) };
  const range = { [first]: [null, -1], [second]: [-1, 3], [third]: [3, null] };

  it.each([
    ['hash', ['k'], 'hash', hashing],
    ['hash of two columns', ['k', 's'], 'hash', hashing],
    ['modulo', ['k'], 'modulo', all],
    ['range', ['k'], { range }, all],
    ['list', ['k'], { list }, []],
  ])('notices a row on the wrong node: %s', async (_, key, placement, checkedOnServer) => {
    const sent = {};
    const databases = Object.entries(databasesOf(nodes)).map(([node, db]) => [
      node,
      watched(db, (sql, rows) => void (/count|sum|LIMIT|FETCH/.test(sql) || (sent[node] = rows))),
    ]);
    const tables = { placed: { nodes: all, key, placement } };
    const cluster = createCluster({ nodes: Object.fromEntries(databases), tables });
    const whole = sqliteNode();
    await whole.sql(`CREATE TABLE t (k INTEGER, s TEXT); ${insert('t', ROWS)}`);
    await cluster.distribute(whole.db, 'SELECT * FROM t', { table: 'placed', overwrite: true }).finally(whole.stop);
    const sql = 'SELECT count(*) FROM placed a JOIN placed b ON a.k = b.k AND a.s = b.s';
    const right = await run(cluster, sql, { strategy: 'collocated' });
    expect(right).toMatchObject({ rows: [[13n]], warnings: [] });
    expect(all.filter((node) => sent[node] === 0)).toEqual(checkedOnServer);

    for (const node of all) {
      const own = (await nodes[node].db.fetch('SELECT k FROM placed')).map(({ k }) => Number(k));
      const [k, s] = ROWS.find(([k]) => !own.includes(k));
      await nodes[node].sql(insert('placed', [[k, s]]));
      const { rows, warnings } = await run(cluster, sql);
      expect(rows).toEqual([[16n]]);
      expect(warnings).toEqual([expect.stringMatching(`^placed has a row on ${node} whose key .* is "${k}`)]);
      await nodes[node].sql(`DELETE FROM placed WHERE k = ${k}`);
    }
  });
}
