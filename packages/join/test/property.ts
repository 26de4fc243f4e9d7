import { createCluster } from '@querybasket/join';
import { expect } from 'vitest';
import { databasesOf, insert, run, scratchTables, sqliteNode } from './nodes.js';

const STRATEGIES = ['collocated', 'directed', 'repartitioned', 'broadcast'];

/** Those with ORDER BY have a total order. */
const QUERIES = [
  'SELECT a.id, b.id, a.s FROM a, b WHERE a.k = b.k',
  'SELECT a.id, b.id FROM a JOIN b ON a.k = b.k AND a.s = b.s',
  'SELECT a.id, b.id, b.s FROM a JOIN b ON a.v = b.k AND a.id % 3 <> 0 WHERE b.v BETWEEN 1 AND 40 OR b.s IS NULL',
  'SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k',
  'SELECT a.id, b.id FROM a LEFT JOIN b ON a.v = b.k AND b.v > 2 AND a.id > 5',
  'SELECT a.id, b.id FROM a LEFT JOIN b ON a.s = b.s AND a.k = b.v WHERE b.id IS NULL OR b.id > 7',
  'SELECT a.id, b.id FROM a LEFT JOIN b ON a.k < b.k AND b.id < 6 WHERE a.v IN (1, 2, 3)',
  'SELECT a.id FROM a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL',
  'SELECT x.id, y.id FROM a x JOIN a y ON x.v = y.k WHERE x.id < y.id',
  'SELECT a.id, b.id, c.id FROM a, c, b WHERE a.k = b.k AND b.v = c.k AND a.id < 15',
  'SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.v = b.k LEFT JOIN c ON b.k = c.k AND c.s <> a.s',
  'SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.k = b.v JOIN c ON c.k = a.k WHERE coalesce(b.id, 0) <> c.id',
  'SELECT b.s, count(*), count(a.v), sum(a.v), min(a.s), max(b.v), avg(a.v) FROM a JOIN b ON a.k = b.k GROUP BY b.s',
  'SELECT a.k, avg(b.v), count(DISTINCT b.s) FROM a LEFT JOIN b ON a.k = b.k GROUP BY a.k HAVING count(*) > 1',
  'SELECT b.k, count(*) FROM a LEFT JOIN b ON a.v = b.k GROUP BY b.k',
  'SELECT count(*), avg(a.v + b.v), sum(b.id), count(DISTINCT a.s) FROM a JOIN b ON a.k = b.v',
  'SELECT count(*), avg(a.v), max(a.s) FROM a JOIN b ON a.k = b.k WHERE a.id < 0',
  'SELECT a.s, a.k, sum(b.v) AS t FROM a JOIN b ON a.k = b.k GROUP BY 1, 2 HAVING sum(b.v) > 3 ORDER BY t DESC, 1 NULLS LAST, 2 LIMIT 4',
  'SELECT a.id, b.id, b.s FROM a LEFT JOIN b ON a.k = b.k ORDER BY b.s DESC NULLS LAST, a.v NULLS FIRST, a.id, b.id LIMIT 9 OFFSET 3',
  "SELECT DISTINCT a.s || '-' || b.s, CASE WHEN a.v > 2 THEN 'big' ELSE b.s END FROM a JOIN b ON a.v = b.v",
  'SELECT k, count(*) FROM a GROUP BY k',
];

function generator(seed) {
  let state = seed * 7919 + 1;
  const below = (count) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * count);
  return { below, pick: (items) => items[below(items.length)] };
}

function layoutsOf([first, second, third]) {
  const nodes = [first, second, third];
  return [
    { nodes, key: ['k'] },
    { nodes, key: ['k', 's'] },
    { nodes, key: ['k'], placement: 'modulo' },
    { nodes, key: ['k'], placement: { hash: { map: [first, first, second] } } },
    { nodes, key: ['k'], placement: { list: { [first]: [0, 2, 4, 6], [second]: [1, 3, 5, 7], [third]: [] } } },
    { nodes, key: ['k'], placement: { range: { [first]: [null, 1], [second]: [1, 4], [third]: [4, null] } } },
    { nodes: [third, first], key: ['v'] },
    { nodes },
    { nodes: [second] },
  ];
}

/** Distributes random tables, and compares each strategy with SQLite's own driver on one file. Gives those that ran. */
export async function checkSeed(nodes, seed, queriesAtMost = QUERIES.length) {
  const { below, pick } = generator(seed);
  const orNull = (value) => (below(6) === 0 ? null : value);
  const whole = sqliteNode();
  try {
    const layouts = layoutsOf(Object.keys(nodes));
    const tables = { a: layouts[seed % layouts.length] };
    tables.b = seed % 3 === 2 ? pick(layouts) : tables.a;
    tables.c = pick(layouts);
    const cluster = createCluster({ nodes: databasesOf(nodes), tables });
    for (const table of ['a', 'b', 'c']) {
      const rows = Array.from({ length: table === 'c' ? below(12) : 15 + below(20) }, (_, id) => [
        id,
        orNull(below(2) === 0 ? 1 : below(8)),
        orNull(pick(['x', 'X', 'x ', '', "o'é", 'z'])),
        orNull(below(8) === 0 ? 100 + below(900) : below(8)),
      ]);
      await whole.sql(`CREATE TABLE ${table} (id INTEGER, k INTEGER, s TEXT, v INTEGER); ${insert(table, rows)}`);
      await cluster.distribute(whole.db, `SELECT * FROM ${table}`, { table, overwrite: true });
    }

    const ran = new Set();
    const plain = (rows, sql) => {
      const texts = rows.map((row) =>
        JSON.stringify(row, (_, value) =>
          /number|bigint/.test(typeof value) ? Number(Number(value).toFixed(9)) : value,
        ),
      );
      return sql.includes('ORDER BY') ? texts : texts.sort();
    };
    for (let count = 0; count < queriesAtMost; count++) {
      const sql = QUERIES[(seed * queriesAtMost + count) % QUERIES.length];
      const expected = plain(whole.driver.prepare(sql).raw().all(), sql);
      for (const strategy of sql.includes('b.') || sql.includes('y.') ? STRATEGIES : ['auto']) {
        const outcome = await run(cluster, sql, { strategy }).catch((error) => {
          if (strategy !== 'broadcast' && /would not give the right rows/.test(error.message)) return undefined;
          throw new Error(`seed ${seed}, ${strategy}: ${sql}`, { cause: error });
        });
        if (!outcome) continue;
        expect(plain(outcome.rows, sql), `seed ${seed}, ${strategy}: ${sql}`).toEqual(expected);
        ran.add(strategy);
      }
    }
    expect(await scratchTables(nodes)).toEqual([]);
    return ran;
  } finally {
    await whole.stop();
  }
}
