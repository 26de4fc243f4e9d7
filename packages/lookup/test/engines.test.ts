import { lookup } from '@querybasket/lookup';
import { mariadb } from '@querybasket/mariadb';
import { mysql } from '@querybasket/mysql';
import { postgres } from '@querybasket/postgres';
import { missing, startMariadb, startMysql, startPostgres } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import fc from 'fast-check';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { collect, lookUp, startSqlite } from './support.js';

const NAMES = ['ann', 'Ann', 'ann ', 'bob', 'éve', '000042', '42', ''];
const ORDERS = Array.from({ length: 120 }, (_, at) => ({
  id: at + 1,
  customer: at % 13 === 0 ? null : (at * 7) % 11,
  name: NAMES[at % NAMES.length],
  score: at % 9 === 0 ? null : (at * 37) % 17,
}));
const SETUP = [
  'CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, name VARCHAR(20), score INTEGER, price DECIMAL(8,2), placed DATE)',
  'CREATE INDEX orders_customer ON orders (customer)',
  'CREATE TABLE notes (id INTEGER PRIMARY KEY, note VARCHAR(200))',
  `INSERT INTO orders VALUES ${ORDERS.map(({ id, customer, name, score }) => `(${id}, ${customer}, '${name}', ${score}, ${id / 4}, '2024-02-${10 + (id % 15)}')`).join(', ')}`,
].join(';\n');

/** Each must be batched on every engine, but where it names those on which it runs one at a time. */
const STATEMENTS = [
  ['SELECT * FROM orders WHERE id = {n}'],
  ['SELECT id, price FROM orders WHERE customer = {n}; -- no order'],
  ['SELECT id FROM orders WHERE customer = {n} ORDER BY score DESC, id'],
  ['SELECT id AS k, score FROM orders WHERE customer = {n} ORDER BY 2, k DESC LIMIT 3'],
  ['SELECT id FROM orders WHERE customer >= {n} ORDER BY abs(score - {m}), id DESC LIMIT 4 OFFSET 1'],
  ['SELECT id FROM orders WHERE customer = {n} ORDER BY id DESC LIMIT {coalesce(m, 1)}'],
  ['SELECT id, name FROM orders WHERE name = {text} ORDER BY name, id'],
  ['SELECT id FROM orders WHERE name = {text} AND customer = {n} OR id = {n + m} ORDER BY id'],
  ['SELECT id, placed FROM orders WHERE placed = {day} AND price > {m} ORDER BY placed, id'],
  ['SELECT DISTINCT score FROM orders WHERE customer = {n} ORDER BY score DESC'],
  [
    'WITH own AS (SELECT id, score FROM orders WHERE customer = {n}) SELECT id FROM own WHERE score > {m} ORDER BY id DESC',
  ],
  ['SELECT id FROM orders WHERE id = {n} UNION SELECT id FROM orders WHERE customer = {m} ORDER BY 1 DESC'],
  ['SELECT a.id, b.id FROM orders a JOIN orders b ON b.id = a.score WHERE a.customer = {n} ORDER BY a.id', 'mariadb'],
  [
    'SELECT id FROM (SELECT id, row_number() OVER (ORDER BY score, id) AS r FROM orders WHERE customer = {n}) t WHERE r < 3 ORDER BY id',
  ],
  ['SELECT count(*), max(score) FROM orders WHERE customer = {n}', 'sqlite'],
  ['SELECT id, score + {m} AS more FROM orders WHERE id = {n}', 'sqlite', 'mysql', 'mariadb'],
  ['SELECT max(id * 0 + {m}) AS m FROM orders WHERE customer = {n}', 'sqlite', 'mysql', 'mariadb'],
];

const inputs = fc.array(
  fc.record({
    n: fc.oneof(
      { weight: 8, arbitrary: fc.integer({ min: -1, max: 12 }) },
      fc.constantFrom(null, '3', '03', 'x', 2.5, 2n ** 40n),
    ),
    m: fc.option(fc.nat(6)),
    text: fc.constantFrom(...NAMES, 'ANN', 'eve', 42, null, "' OR 1=1 --"),
    day: fc.constantFrom('2024-02-10', '2024-02-13', '2024-02-30', null),
  }),
  { minLength: 2, maxLength: 24, size: 'max' },
);

const ENGINES = [
  ['sqlite', sqlite, startSqlite, 'random()'],
  ['postgres', postgres, startPostgres, 'random()'],
  ['mysql', mysql, startMysql, 'rand()'],
  ['mariadb', mariadb, startMariadb, 'rand()'],
];

for (const [engine, connect, start, random] of ENGINES) {
  describe.skipIf(engine !== 'sqlite' && (await missing(engine)))(engine, () => {
    let db;
    let server;

    beforeAll(async () => {
      server = await start();
      await server.sql(SETUP);
      db = connect(server.url);
      return () => db.close().then(server.stop);
    });

    test.each(STATEMENTS.map(([sql, ...alone]) => [sql, alone]))(
      'batches give what one at a time gives: %s',
      async (sql, alone) => {
        let found = 0;
        const property = fc.asyncProperty(inputs, fc.integer({ min: 2, max: 30 }), async (rows, batchSize) => {
          const single = await lookUp(db, sql, rows, { onEmpty: 'null-row', batchSize: 1 });
          const batched = await lookUp(db, sql, rows, { onEmpty: 'null-row', batchSize });
          expect(batched.rows).toEqual(single.rows);
          expect(batched.rejects).toEqual(single.rejects);
          if (!alone.includes(engine)) expect(batched.unbatchedReason).toBeUndefined();
          if (!alone.includes(engine) && single.rejected === 0)
            expect(batched.statements).toBeLessThanOrEqual(Math.ceil(rows.length / batchSize));
          found += single.inputs - single.unmatched - single.rejected;
        });
        await fc.assert(property, {
          seed: sql.length,
          numRuns: Number(process.env.LOOKUP_RUNS ?? 3),
          endOnFailure: true,
        });
        expect(found).toBeGreaterThan(0);
      },
    );

    test('each input keeps its own order and limit, in one statement', async () => {
      const customers = [5, 2, 99, 5, 0];
      const sql = 'SELECT id FROM orders WHERE customer = {customer} AND score >= 0 ORDER BY score DESC, id LIMIT 3';
      const found = await lookUp(
        db,
        sql,
        customers.map((customer) => ({ customer })),
      );
      const expected = customers.flatMap((wanted) =>
        ORDERS.filter(({ customer, score }) => customer === wanted && score !== null)
          .sort((a, b) => b.score - a.score || a.id - b.id)
          .slice(0, 3)
          .map(({ id }) => [wanted, id]),
      );
      expect(found.rows.map(({ customer, id }) => [customer, Number(id)])).toEqual(expected);
      expect(found).toMatchObject({ inputs: 5, unmatched: 1, rejected: 0, statements: 1 });
    });

    test('many inputs stay within what the engine takes', async () => {
      const many = Array.from({ length: 1500 }, (_, id) => ({ id }));
      const found = await lookUp(db, 'SELECT id AS found FROM orders WHERE id = {id}', many, { batchSize: 10_000 });
      expect(found.rows.map(({ id }) => id)).toEqual(ORDERS.map(({ id }) => id));
      expect(found.statements).toBeLessThanOrEqual(15);
    });

    test('hostile text stays a value, and writes run once each in order', async () => {
      const notes = [
        "'; DROP TABLE orders; --",
        '\\',
        "\\'",
        '{id}',
        '$1 ? :qb_parameter_0',
        '/* " `',
        '😀\n',
        'a',
        'a',
      ];
      const rows = notes.map((note, id) => ({ id, note }));
      const insert = 'INSERT INTO notes VALUES ({id}, {note})';
      await expect(collect(lookup(db, insert, rows))).rejects.toMatchObject({ code: 'INVALID_QUERY' });
      const written = await lookUp(db, insert, [...rows, rows[0]], { allowWrites: true, cache: { size: 99 } });
      expect(written).toMatchObject({ statements: 10, unmatched: 0, rejects: [{ position: 10 }] });
      const read = await lookUp(db, 'SELECT note AS kept FROM notes WHERE id = {id} AND note = {note}', rows);
      expect(read.rows.map(({ kept }) => kept)).toEqual(notes);
    });

    test('a parameter written as for an extract is refused with its spelling here', async () => {
      const run = lookup(db, 'SELECT id FROM orders WHERE id = :id', [{ id: 1 }]);
      await expect(collect(run)).rejects.toMatchObject({ remedy: expect.stringContaining('write it as {id}.') });
    });

    test('braces in strings and comments are left alone', async () => {
      const sql = `SELECT '{"a":1}' AS doc /* {nothing} */ FROM orders WHERE id = {"order id"} -- {`;
      expect((await lookUp(db, sql, [{ 'order id': 1 }])).rows).toEqual([{ 'order id': 1, doc: '{"a":1}' }]);
    });

    test.each([
      `SELECT ${random} AS r FROM orders WHERE id = {id}`,
      `SELECT id AS r FROM orders WHERE id > {id} ORDER BY ${random} LIMIT 1`,
    ])('is never shared or cached: %s', async (sql) => {
      const found = await lookUp(db, sql, Array(12).fill({ id: 1 }), { cache: { size: 9 } });
      expect(found.statements).toBe(12);
      expect(new Set(found.rows.map(({ r }) => r)).size).toBeGreaterThan(1);
    });

    test('the clock is never cached', async () => {
      const sql = 'SELECT id FROM orders WHERE id = {id} AND placed < CURRENT_TIMESTAMP';
      expect((await lookUp(db, sql, [{ id: 1 }, { id: 1 }], { cache: { size: 9 } })).statements).toBe(2);
    });

    test('names repeated and unnamed columns', async () => {
      const { rows } = await lookUp(db, 'SELECT id, id, score + 1, name AS "full name" FROM orders WHERE id = {id}', [
        { id: 2 },
      ]);
      expect(Object.keys(rows[0])).toEqual(['id', 'id_3', 'id_2', 'column3', 'full name']);
    });

    describe('inside withSnapshot', () => {
      const SCORE = 'SELECT score FROM orders WHERE id = {id}';
      const ids = [{ id: 2 }, { id: 'n/a' }, { id: 3 }];
      const scores = ({ rows }) => rows.map(({ score }) => Number(score));

      test.each([[{}], [{ maxConnections: 1 }]])('sees the snapshot, with the options %o', async (options) => {
        if (engine === 'sqlite') await server.sql('PRAGMA journal_mode = WAL');
        const own = connect(server.url, options);
        onTestFinished(() =>
          own.close().then(() => server.sql('UPDATE orders SET score = score - 100 WHERE score >= 100')),
        );
        await own.withSnapshot(
          async (snapshot) => {
            await server.sql('UPDATE orders SET score = score + 100');
            expect(scores(await lookUp(db, SCORE, ids))).toEqual([103, 106]);
            const found = await lookUp(snapshot, SCORE, ids);
            expect(found).toMatchObject({ statements: 1, rejects: [{ position: 2 }] });
            expect(scores(found)).toEqual([3, 6]);

            const overflows =
              'SELECT score FROM orders WHERE id = {id} AND abs({least} + (id * 4294967296 - 8589934592)) > 0';
            const failing = [2, 3].map((id) => ({ id, least: id === 2 ? -(2n ** 63n) : 0n }));
            const failed = await lookUp(snapshot, overflows, failing);
            expect([scores(failed), failed.rejects]).toMatchObject([[6], [{ position: 1, code: 'QUERY_FAILED' }]]);

            for await (const { score } of lookup(snapshot, SCORE, ids, { batchSize: 1 })) {
              expect(Number(score)).toBe(3);
              break;
            }
            expect(scores({ rows: await snapshot.fetch('SELECT score FROM orders WHERE id = 2') })).toEqual([3]);
          },
          { concurrency: 1 },
        );
      });

      test('shares it with its input and with its loop, and refuses to write', async () => {
        await db.withSnapshot(
          async (snapshot) => {
            const found = [];
            const input = snapshot.rows('SELECT id FROM orders WHERE id IN (2, 3) ORDER BY id');
            for await (const { id, score } of lookup(snapshot, SCORE, input, { batchSize: 1 })) {
              const [again] = await snapshot.fetch(`SELECT score FROM orders WHERE id = ${id}`);
              found.push([Number(score), Number(again.score)]);
            }
            expect(found).toEqual([
              [3, 3],
              [6, 6],
            ]);
            for (const [sql, allowWrites] of [
              ['DELETE FROM notes WHERE id = {id}', true],
              ['DELETE FROM notes WHERE id = {id}', false],
              ['CALL forget({id})', false],
            ]) {
              await expect(lookUp(snapshot, sql, ids, { allowWrites })).rejects.toMatchObject({
                code: 'UNSUPPORTED',
                message: expect.stringContaining('withSnapshot'),
              });
            }
          },
          { concurrency: 2 },
        );
      });

      test('ends with it', async () => {
        const left = await db.withSnapshot(
          async (snapshot) => {
            const run = lookup(snapshot, SCORE, [{ id: 2 }, { id: 3 }], { batchSize: 1 });
            await run.next();
            return run;
          },
          { concurrency: 1 },
        );
        await expect(collect(left)).rejects.toMatchObject({ code: 'CANCELLED' });
      });
    });

    test.runIf(engine.startsWith('m'))(
      'a procedure gives its result set, and cannot write unless allowed',
      async () => {
        await server.sql(`CREATE PROCEDURE orders_of(c INT) SELECT id FROM orders WHERE customer = c ORDER BY id LIMIT 2;
        CREATE PROCEDURE forget(n INT) DELETE FROM orders WHERE id = n`);
        expect((await lookUp(db, 'CALL orders_of({c})', [{ c: 99 }, { c: 7 }])).rows).toEqual([
          { c: 7, id: 2 },
          { c: 7, id: 13 },
        ]);
        await expect(collect(lookup(db, 'CALL forget({n})', [{ n: 1 }]))).rejects.toThrow(/read.only/i);
      },
    );
  });
}
