import { lookup } from '@querybasket/lookup';
import { postgres } from '@querybasket/postgres';
import { missing, startPostgres } from '@querybasket/servers';
import { beforeAll, describe, expect, test } from 'vitest';
import { collect, lookUp } from './support.js';

const numbers = (...values) => values.map((n) => ({ n }));

describe.skipIf(await missing('postgres'))('PostgreSQL', () => {
  let db;
  let server;

  beforeAll(async () => {
    server = await startPostgres();
    await server.sql(`
      CREATE TABLE t AS SELECT n, n::text::char(4) AS code FROM generate_series(1, 100) n;
      CREATE TABLE log (n int);
      CREATE VIEW dice AS SELECT n, random() AS r FROM t;
      CREATE FUNCTION logged(x int) RETURNS int LANGUAGE sql AS 'INSERT INTO log VALUES (x) RETURNING n';
      CREATE PROCEDURE below(x int, INOUT opened refcursor) LANGUAGE plpgsql AS
        $$ BEGIN OPEN opened FOR SELECT n AS m FROM t WHERE n < x ORDER BY n; END $$`);
    db = postgres(server.url);
    return () => db.close().then(server.stop);
  });

  const dropConnections = () =>
    server.sql(`SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'`);

  test.each([
    ['bool', true, true],
    ['bool', 'TRUE', true],
    ['int8', 2n ** 63n - 1n, 2n ** 63n - 1n],
    ['int4', ' 000042 ', 42],
    ['int4', '4.0', 4],
    ['int4', '', null],
    ['text', '', ''],
    ['text', '000042', '000042'],
    ['text', 42, '42'],
    ['text', undefined, null],
    ['float8', 0.1, 0.1],
    ['numeric', '12345678901234567890.120', '12345678901234567890.120'],
    ['numeric', 10n ** 30n, `1${'0'.repeat(30)}`],
    ['date', '2024/2/9', '2024-02-09'],
    ['time', '2:30 pm', '14:30:00'],
    ['timestamp', '2024-02-29 1:02:03.000004', '2024-02-29T01:02:03.000004'],
    ['timestamptz', '2024-02-29T01:00:00+01', '2024-02-29T00:00:00Z'],
    ['timestamptz', new Date(1), '1970-01-01T00:00:00.001Z'],
    ['bytea', Uint8Array.of(0, 255), Uint8Array.of(0, 255)],
    ['jsonb', { a: [1] }, '{"a": [1]}'],
    ['jsonb', [1n, 'x'], '[1, "x"]'],
    ['int4[]', '{1,2}', [1, 2]],
    ['uuid', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
  ])('a parameter of type %s takes %o', async (type, n, v) => {
    for (const batchSize of [1, 9]) {
      const found = await lookUp(db, `SELECT {n}::${type} AS v`, numbers(n, null), { output: ['v'], batchSize });
      expect(found.rows).toEqual([{ v }, { v: null }]);
    }
  });

  test.each([
    ['numeric', '1,5', { decimalMark: 'comma' }, '1.5', /decimalMark: 'comma' or 'point'/],
    ['int4', '1.234', { decimalMark: 'comma' }, 1234, /fit/],
    ['numeric', '1,234.5', { decimalMark: 'point' }, '1234.5', /decimalMark: 'comma' or 'point'/],
    ['date', '01/02/2024', { dateOrder: 'dmy' }, '2024-02-01', /dateOrder: 'dmy' or 'mdy'/],
    ['date', '1.2.2024', { dateOrder: 'mdy' }, '2024-01-02', /dateOrder: 'dmy' or 'mdy'/],
  ])('the %s %s is never guessed', async (type, n, options, v, advice) => {
    const run = (given) => collect(lookup(db, `SELECT {n}::${type} AS v`, numbers(n), given));
    expect(await run(options)).toEqual([{ n, v }]);
    expect(await run({}).catch(({ message, remedy }) => message + remedy)).toMatch(advice);
  });

  test('text is not cut or padded on its way into a batch', async () => {
    const found = await lookUp(db, 'SELECT n AS m FROM t WHERE code = {n}', numbers('1', '12', '12  ', '12   x'));
    expect(found).toMatchObject({ statements: 1, rows: [{ m: 1 }, { m: 12 }, { m: 12 }] });
  });

  test.each(['text', 'varchar', 'bpchar', 'name'])('%s that looks like array syntax stays one value', async (type) => {
    const texts = [
      'NULL',
      'null',
      '',
      ' a ',
      'a,b',
      '{a}',
      '"',
      '\\',
      '\\"',
      '","',
      '[1:2]={a}',
      '\t\n\v\f\r',
      '\u00a0é',
      null,
    ];
    const inputs = texts.map((text, at) => ({ text, at }));
    const found = await lookUp(db, `SELECT {text}::${type} AS text, {at}::int4 AS at`, inputs, { output: ['table.*'] });
    expect(found).toMatchObject({ statements: 1, rows: inputs });
  });

  test('a null in a batch stays null where arrays have none', async () => {
    const legacy = postgres(server.url, { session: { settings: { array_nulls: 'off' } } });
    const found = await lookUp(legacy, 'SELECT {n}::text AS v', numbers(null, 'NULL'), { output: ['v'] });
    await legacy.close();
    expect(found).toMatchObject({ statements: 1, rows: [{ v: null }, { v: 'NULL' }] });
  });

  test('a batch of a plain type has one parameter for all of its inputs, and other types are batched too', async () => {
    const sent = async (type, ...values) => {
      const sql = `SELECT {n}::${type}::text AS v, current_query() AS sent`;
      const { rows, statements } = await lookUp(db, sql, numbers(...values), { assumeRepeatable: true });
      expect([statements, rows.map(({ v }) => v)]).toEqual([1, values]);
      return rows[0].sent.match(/\$\d+/g);
    };
    expect(await sent('int4', '1', '2', '3')).toEqual(['$1']);
    expect(await sent('box', '(2,2),(1,1)', '(4,4),(3,3)')).toEqual(['$1', '$2']);
    expect(await sent('t', '(1,abcd)', '(2,efgh)')).toEqual(['$1', '$2']);
  });

  test('one bad input in a batch rejects only itself', async () => {
    const inputs = numbers(...Array.from({ length: 100 }, (_, at) => at + 1));
    const found = await lookUp(db, 'SELECT 100 / (n - 37) AS q FROM t WHERE n = {n}', inputs);
    expect(found.rejects).toMatchObject([{ position: 37, code: 'QUERY_FAILED' }]);
    expect(found.rows.map(({ n }) => n)).toEqual(inputs.map(({ n }) => n).filter((n) => n !== 37));
    expect(found.statements).toBeLessThan(25);
  });

  test.each([
    'SELECT r FROM dice WHERE n = {n} LIMIT 1',
    'SELECT n AS r FROM t WHERE n > {n} AND random() < 2',
    "SELECT n AS r FROM t WHERE n = {n} AND 'now'::date > '2000-01-01'",
  ])('is not shared: %s', async (sql) => {
    expect((await lookUp(db, sql, numbers(1, 1))).statements).toBe(2);
    expect((await lookUp(db, sql, numbers(1, 1), { assumeRepeatable: true })).statements).toBe(1);
  });

  test('a result too large to hold is passed on as it arrives', async () => {
    const sql = "SELECT i, repeat('x', 10000) AS filler FROM generate_series(1, {n}::int) i ORDER BY i";
    const run = lookup(db, sql, numbers(2, 2500, 2500, 1), { output: (_, { i }) => i });
    const upTo = (length) => Array.from({ length }, (_, at) => at + 1);
    expect(await collect(run)).toEqual([2, 2500, 2500, 1].flatMap(upTo));

    const endless = lookup(db, 'SELECT generate_series(1, {n}::int8) AS i', numbers(10n ** 15n, 1));
    expect((await endless.next()).value.i).toBe(1n);
    await endless.return();
  });

  test('a write hidden in a WITH or a function needs allowWrites', async () => {
    const hidden = [
      'WITH w AS (INSERT INTO log VALUES ({n}) RETURNING n) SELECT n AS m FROM w',
      'SELECT logged({n}) AS m',
    ];
    for (const sql of hidden)
      await expect(collect(lookup(db, sql, numbers(1)))).rejects.toThrow(/more than read|read-only/);
    for (const sql of hidden) await collect(lookup(db, sql, numbers(2, 2), { allowWrites: true }));
    expect(await db.fetch('SELECT n FROM log')).toEqual(numbers(2, 2, 2, 2));
  });

  test('a procedure may return a cursor', async () => {
    const sql = 'CALL below({n}, NULL)';
    expect((await lookUp(db, sql, numbers(1, 3))).rows).toEqual([1, 2].map((m) => ({ n: 3, m })));
    await expect(lookUp(db, sql, numbers(1), { onEmpty: 'null-row' })).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
    const declared = await lookUp(db, sql, numbers(1, 2), { onEmpty: 'null-row', schema: { m: 'decimal(3,1)' } });
    expect(declared.rows).toEqual([
      { n: 1, m: null },
      { n: 2, m: '1.0' },
    ]);
  });

  test('a read reconnects', async () => {
    const run = lookup(db, 'SELECT n AS m FROM t WHERE n = {n}', numbers(1, 2, 3), { batchSize: 1 });
    await run.next();
    await dropConnections();
    expect((await collect(run)).map(({ m }) => m)).toEqual([2, 3]);
  });

  test('a write whose connection is lost is not run again, nor rejected', async () => {
    const sql = 'SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep({n})';
    const run = lookup(db, sql, numbers(9, 9), { allowWrites: true, onError: () => undefined });
    await expect(collect(run)).rejects.toMatchObject({
      code: 'CONNECTION_LOST',
      remedy: expect.stringMatching(/took effect/),
    });
    expect(run.summary.statements).toBe(1);
  });

  test('a signal cancels the statement on the server', async () => {
    const controller = new AbortController();
    const ending = collect(lookup(db, 'SELECT pg_sleep({n})', numbers(500), { signal: controller.signal })).catch(
      ({ code }) => code,
    );
    const sleeping = () =>
      server
        .sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()")
        .then(Number);
    await expect.poll(sleeping, { timeout: 60_000 }).toBe(1);
    controller.abort();
    expect(await ending).toBe('CANCELLED');
    expect(await sleeping()).toBe(0);
  });
});
