// PostgreSQL is the judge: each engine must accept, reject and match the inputs that it does.
import { inspect } from 'node:util';
import { mariadb } from '@querybasket/mariadb';
import { mysql } from '@querybasket/mysql';
import { postgres } from '@querybasket/postgres';
import { missing, startMariadb, startMysql, startPostgres } from '@querybasket/servers';
import { sqlite } from '@querybasket/sqlite';
import { beforeAll, describe, expect, test } from 'vitest';
import { lookUp, startSqlite } from './support.js';

const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
const ENGINES = {
  sqlite: {
    connect: sqlite,
    start: startSqlite,
    timestamp: 'DATETIME',
    uuid: 'UUID',
    real: 'REAL',
    integer: 'INTEGER',
  },
  mysql: {
    connect: mysql,
    start: startMysql,
    timestamp: 'DATETIME',
    uuid: 'CHAR(36)',
    real: 'FLOAT',
    integer: 'SIGNED',
  },
  mariadb: {
    connect: mariadb,
    start: startMariadb,
    timestamp: 'DATETIME',
    uuid: 'UUID',
    real: 'FLOAT',
    integer: 'SIGNED',
  },
};
const JUDGE = {
  connect: postgres,
  start: startPostgres,
  timestamp: 'TIMESTAMP(0)',
  uuid: 'UUID',
  real: 'REAL',
  integer: 'BIGINT',
};

const setUp = ({ timestamp, uuid, real }) =>
  [
    `CREATE TABLE t (id BIGINT PRIMARY KEY, big BIGINT, price DECIMAL(8,2), ratio DOUBLE PRECISION, weight ${real},
      day DATE, seen ${timestamp}, clock TIME, flag BOOLEAN, token ${uuid}, code VARCHAR(20))`,
    ...['big', 'price', 'day', 'seen', 'clock', 'code'].map((column) => `CREATE INDEX t_${column} ON t (${column})`),
    `INSERT INTO t VALUES
      (0, 9007199254740992, 0, 0, 0, '2024-02-10', '2024-02-10 00:00:00', '00:00:00', false, '00000000-0000-0000-0000-000000000000', 'n/a'),
      (7, 9007199254740993, 7, 7, 7, '2024-02-11', '2024-02-10 10:00:00', '00:00:07', true, '${UUID}', '7 b'),
      (8, 9223372036854775807, 1.01, 0.1, 0.1, '2024-03-01', '2024-02-10 10:00:01', '10:00:00', NULL, NULL, '7'),
      (9, -1, 1, 1e300, 1, NULL, NULL, NULL, NULL, NULL, '007')`,
    'CREATE VIEW doubled AS SELECT id, id * 2 AS twice FROM t',
    `CREATE TABLE written (k BIGINT PRIMARY KEY, n BIGINT, day DATE)`,
  ].join(';\n');

const JUNK = ['n/a', '7 b', '', ' ', null, '0x7', '7,5', '-'];
const INTEGERS = [
  ...JUNK,
  '7',
  ' 007 ',
  '+7',
  '7.0',
  '7e0',
  '7.5',
  '6.5',
  7,
  7.5,
  0,
  true,
  '99999999999999999999',
  new Date(0),
];
const NUMBERS = [...JUNK, '7', '7.00', '1.01', '1.005', '1.014', '0.1', 0.1, 1.01, 7n, '1e-1'];
const DATES = [...JUNK, '2024-02-10', '2024/2/11', '2024-02-10 x', '2024-02-30', '2024-02-10 15:00', '24-02-10', 7];
const TIMESTAMPS = [
  ...DATES,
  ...[
    '10:00',
    '10:00:00.4',
    '10:00:00.6',
    '10:00:00.0000004',
    '10:00:00.9999996',
    '10:00:00+02',
    '10:00:00Z',
    '10:00:00 b',
    '25:00',
  ].map((clock) => `2024-02-10T${clock}`),
];

const COMPARISONS = [
  ['id', INTEGERS],
  [
    'big',
    [
      '9007199254740993',
      '9007199254740992',
      '9223372036854775806',
      '9223372036854775808',
      2n ** 63n,
      '9007199254740992.5',
    ],
  ],
  ['price', NUMBERS],
  ['ratio', [...NUMBERS, '1e300', '1e999']],
  ['weight', NUMBERS],
  ['day', DATES],
  ['seen', TIMESTAMPS],
  ['clock', ['n/a', '7 b', '7', '', '10:00', '10:00 am', '10:00:00.4', '10:00:00 b', '10:61', '00:00:07.0000001']],
  ['flag', [...JUNK, 'true', 'FALSE', 't', 'yes', 'off', '1', '0', true, false, 1]],
  ['token', ['n/a', `${UUID}0`, UUID, UUID.toUpperCase(), `{${UUID}}`, UUID.replaceAll('-', ''), 0], 'mysql'],
  ['code', [...JUNK.filter((text) => text !== ' '), 7, 0, 7n, '7', '007', 7.5, true]],
];

/** Each place where a parameter takes its type from something else. */
const PLACES = [
  'SELECT id FROM t WHERE {x} = t.id',
  'SELECT id FROM t WHERE NOT (id <> ({x}))',
  'SELECT id FROM t o WHERE o.id IN (9, {x}, {x})',
  'SELECT id FROM t WHERE id NOT IN ({x})',
  'SELECT id FROM t WHERE {x} IN (id, big)',
  'SELECT id FROM t WHERE {x} IN (SELECT id FROM t u WHERE u.id = t.id)',
  'SELECT id FROM t WHERE id BETWEEN {x} AND 8',
  'SELECT id FROM t WHERE id BETWEEN 0 AND {x}',
  'SELECT id FROM t WHERE {x} BETWEEN id AND id + 1',
  'SELECT id FROM t WHERE id + 1 > {x}',
  'SELECT id FROM t WHERE abs(id) = {x}',
  'SELECT id FROM t WHERE id = coalesce({x}, id)',
  "SELECT id FROM t WHERE (code, id) = ('7 b', {x})",
  "SELECT id FROM t WHERE (id, code) IN (({x}, '7 b'), ({x}, 'n/a'))",
  'SELECT id FROM t WHERE CASE id WHEN {x} THEN 1 END = 1',
  'SELECT id FROM t WHERE id = CASE WHEN big > 0 THEN {x} ELSE id END',
  'SELECT id FROM t WHERE id = CAST({x} AS INTEGER_TYPE)',
  'SELECT a.id FROM t a LEFT JOIN t b ON b.id = {x} WHERE b.id = a.id',
  'SELECT id FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.big = a.big AND a.id = {x})',
  'SELECT id FROM t WHERE (SELECT max(u.id) FROM t u WHERE u.id <= t.id) = {x}',
  'SELECT id FROM t GROUP BY id HAVING count(*) + id > {x}',
  'SELECT id FROM t GROUP BY id HAVING min(id) = {x}',
  'SELECT id FROM doubled WHERE twice > {x}',
  'WITH named AS (SELECT id AS code FROM t) SELECT code AS id FROM named WHERE code = {x}',
  'SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) + 5 AS place FROM t) r WHERE place <= {x}',
  "SELECT id FROM t WHERE code = 'none' UNION SELECT id FROM t WHERE id = {x}",
];

const inputsOf = (values) => values.map((x, at) => ({ at, x }));

/** For each input, the ids that it found, or that it was rejected. */
async function outcomes(db, sql, values, options = {}) {
  const { rows, rejects } = await lookUp(db, sql, inputsOf(values), { output: ['at', 'table.id'], ...options });
  return values.map((value, at) => [
    value,
    rejects.some(({ position }) => position === at + 1)
      ? 'rejected'
      : rows.flatMap((row) => (row.at === at ? [Number(row.id)] : [])).sort(),
  ]);
}

function open(engine) {
  const opened = { db: undefined, server: undefined };
  beforeAll(async () => {
    const server = await engine.start();
    await server.sql(setUp(engine));
    Object.assign(opened, { server, db: engine.connect(server.url) });
    return () => opened.db.close().then(server.stop);
  });
  return opened;
}

describe.skipIf(await missing('postgres'))('as on PostgreSQL', async () => {
  const judge = open(JUDGE);

  const verdicts = new Map();
  function askJudge(sql, values) {
    const key = `${sql} ${inspect(values)}`;
    if (!verdicts.has(key)) verdicts.set(key, outcomes(judge.db, sql.replace('INTEGER_TYPE', JUDGE.integer), values));
    return verdicts.get(key);
  }

  test('which is a strict judge', async () => {
    expect(await outcomes(judge.db, 'SELECT id FROM t WHERE id = {x}', ['n/a', '7 b', '7', '1'])).toEqual([
      ['n/a', 'rejected'],
      ['7 b', 'rejected'],
      ['7', [7]],
      ['1', []],
    ]);
  });

  for (const [name, engine] of Object.entries(ENGINES)) {
    describe.skipIf(name !== 'sqlite' && (await missing(name)))(name, () => {
      const own = open(engine);
      async function expectAlike(sql, values, modes = [{}, { batchSize: 1 }]) {
        const expected = await askJudge(sql, values);
        for (const options of modes)
          expect(await outcomes(own.db, sql.replace('INTEGER_TYPE', engine.integer), values, options)).toEqual(
            expected,
          );
      }

      test.each(COMPARISONS.filter(([, , except]) => except !== name))('compares %s', async (column, values) => {
        await expectAlike(`SELECT id FROM t WHERE ${column} = {x}`, values);
        // Text has each engine's own order.
        if (!/token|code/.test(column)) await expectAlike(`SELECT id FROM t WHERE ${column} < {x}`, values, [{}]);
      });

      test.each([
        ['price', ['1.004', '1.006', '-0.001']],
        ['seen', ['2024-02-10 10:00:00.4', '2024-02-10 10:00:00.6']],
        ['clock', ['00:00:07.4', '00:00:06.6']],
      ])('an index on %s does not round what it is searched for', async (column, values) => {
        const tests = [
          `${column} >= {x}`,
          `{x} >= ${column}`,
          `${column} BETWEEN {x} AND {x}`,
          `(${column} IN ({x}) OR id = 9)`,
        ];
        for (const condition of tests)
          await expectAlike(`SELECT id FROM t WHERE ${condition}`, values, [{ batchSize: 1 }]);
      });

      test.each(PLACES)('%s', (sql) => expectAlike(sql, ['n/a', '7', '7 b', '', 0, '8'], [{}]));

      test.each([
        ['SELECT id FROM t WHERE id = {x} + 1', ['n/a', '7 b', '6', 7]],
        ['SELECT id FROM t WHERE big = {x} + id', ['9007199254740986', '9007199254740985']],
        ['SELECT id FROM t WHERE price * {x} > 7', ['n/a', '7 b', '1.5', '7']],
        ['SELECT id FROM t WHERE id = abs({x})', ['n/a', '7 b', '-7']],
        ['SELECT id FROM t WHERE {x} > 5', ['n/a', '7 b', '7', '10', '2']],
        ['SELECT id FROM t ORDER BY id LIMIT {x}', ['n/a', '2 b', '2', '1.5', 1]],
        ['SELECT id FROM t WHERE lower(code) = {x}', [7, 0, '7 b']],
        ['SELECT id FROM t WHERE code IN ({x}, {x + 1})', [7, 6, 0]],
        ['SELECT id FROM t WHERE id = {trim(x)}', ['n/a', ' 7 b', ' 7']],
        ['SELECT id FROM t WHERE day = coalesce({x}, day)', DATES],
      ])('%s', (sql, values) => expectAlike(sql, values));

      test('through the cache, and with the conventions of the input', async () => {
        const twice = ['7', '7 b', 7, 'n/a', '7 b', '7', 0];
        await expectAlike('SELECT id FROM t WHERE code = {x}', twice, [{ cache: { size: 9 }, batchSize: 2 }]);
        await expectAlike('SELECT id FROM t WHERE id = {x}', twice, [{ cache: { size: 9 }, batchSize: 2 }]);
        const options = { decimalMark: 'comma', dateOrder: 'dmy' };
        expect(await outcomes(own.db, 'SELECT id FROM t WHERE price = {x}', ['1,01'], options)).toEqual([
          ['1,01', [8]],
        ]);
        expect(await outcomes(own.db, 'SELECT id FROM t WHERE day = {x}', ['1.3.2024'], options)).toEqual([
          ['1.3.2024', [8]],
        ]);
      });

      test('a bad input is named, and costs no statement', async () => {
        const found = await lookUp(own.db, 'SELECT id FROM t WHERE id = {x}', inputsOf(['0', '7 b', '8']));
        expect(found).toMatchObject({
          statements: 1,
          rejects: [{ position: 2, code: 'INVALID_INPUT', message: '{x}: "7 b" is not a number.' }],
        });
      });

      test.each([
        'INSERT INTO written (n, k) VALUES ({x}, {at + 100})',
        'INSERT INTO written VALUES ({at + 100}, {x}, NULL)',
        'INSERT INTO written (k, n) SELECT {at + 100}, {x} FROM t WHERE id = 0',
        'UPDATE written SET n = {x} WHERE k = {at}',
        'UPDATE written SET n = n + 1 WHERE k = {x}',
        'DELETE FROM written WHERE k IN ({x})',
      ])('%s', async (sql) => {
        const values = ['n/a', '7 b', '7.5', '8', ''];
        const written = async ({ db, server }) => {
          await server.sql(
            'DELETE FROM written;\nINSERT INTO written (k, n) VALUES (0, 1), (1, 1), (2, 1), (3, 1), (7, 1), (8, 1)',
          );
          const { rejects } = await lookUp(db, sql, inputsOf(values), { allowWrites: true });
          return [rejects.map(({ position }) => position), await db.fetch('SELECT k, n FROM written ORDER BY k')];
        };
        const expected = await written(judge);
        expect(expected[0]).toEqual([1, 2, 3]);
        expect(await written(own)).toEqual(expected);
      });

      test.runIf(name !== 'sqlite')('where nothing shows the type, what the server misreads is rejected', async () => {
        const sql = 'SELECT id FROM t WHERE id = trim({x})';
        for (const batchSize of [1, 9]) {
          expect(
            (await outcomes(own.db, sql, ['0', 'n/a', '7 b', '7 é', '8'], { batchSize })).map(([, ids]) => ids),
          ).toEqual([[0], 'rejected', 'rejected', 'rejected', [8]]);
        }
        const lax = engine.connect(own.server.url, { session: { settings: { sql_mode: '' } } });
        await own.server.sql('DELETE FROM written; INSERT INTO written (k) VALUES (0), (7), (8)');
        const deleted = await lookUp(lax, 'DELETE FROM written WHERE k = trim({x})', inputsOf(['n/a', '8', '7 b']), {
          allowWrites: true,
        });
        await lax.close();
        expect(deleted.rejects).toMatchObject([{ position: 1 }, { position: 3 }]);
        expect(await own.db.fetch('SELECT k FROM written ORDER BY k')).toEqual([{ k: 0n }, { k: 7n }]);
      });

      test.runIf(name !== 'sqlite').each([
        ['CALL find({x})', ['7', '7.5', '7 b'], [[7], 'rejected', 'rejected']],
        ["SELECT id FROM t WHERE code = 'none' || id = {x}", ['7', '7.5'], [[7], 'rejected']],
        ['SELECT sum(id) AS id FROM t HAVING id > {x}', ['23.5', '7 b'], [[24], 'rejected']],
        ['SELECT t.id FROM t JOIN (SELECT {x} AS v) given ON t.id = given.v', ['7', '7.5'], [[7], 'rejected']],
        ['SELECT id FROM t WHERE clock < {x} AND id = 8', ['100:00:00'], [[8]]],
        ['SELECT id FROM t WHERE day = {x} + INTERVAL 1 DAY', ['2024-02-10', '2024-02-10 b'], [[7], 'rejected']],
        ['SELECT id FROM t WHERE price <=> {x}', ['1.01', '1.005'], [[8], 'rejected']],
        ['SELECT id FROM t WHERE id = {x} / 2', ['14', '15', '13'], [[7], [], []]],
      ])('%s', async (sql, values, expected) => {
        await own.server.sql('CREATE PROCEDURE IF NOT EXISTS find(wanted INT) SELECT id FROM t WHERE id = wanted');
        expect((await outcomes(own.db, sql, values)).map(([, ids]) => ids)).toEqual(expected);
      });
    });
  }
});

test.each([
  ['DATETIME', "'2024-02-10T10:00:00.000Z'", ['2024-02-10 12:00+02', new Date('2024-02-10T10:00:00Z')]],
  ['DATETIME', "'2024-02-10 10:00:00.250000'", ['2024-02-10T10:00:00.25']],
  ['DATETIME', '1707559200', ['1707559200', 1707559200]],
  ['DATE', "'10/02/2024'", ['10/02/2024']],
  ['BOOLEAN', "'true'", ['true', true]],
  ['INTEGER', '1', [true, '1']],
  ['', '7', ['7', 7]],
  ['', "'7'", ['7', 7]],
])('SQLite finds in a column of type "%s" the value %s as it is stored', async (type, stored, values) => {
  const { db, stop } = await startSqlite(
    `CREATE TABLE t (id INTEGER, v ${type});\nINSERT INTO t VALUES (1, ${stored})`,
  );
  const found = await outcomes(db, 'SELECT id FROM t WHERE v = {x}', values).finally(stop);
  expect(found).toEqual(values.map((value) => [value, [1]]));
});
