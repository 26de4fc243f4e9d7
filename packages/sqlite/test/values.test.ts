import { describe, expect, it } from 'vitest';
import { client, collect, firstColumn, read, scratch, series } from './scratch.js';

const ENCODINGS = ['UTF-8', 'UTF-16le', 'UTF-16be'];
const typesOf = async (executor, sql) => (await executor.describe(sql)).map(({ type }) => type).join(' ');

describe('types', () => {
  it('follow affinity, and the values where the declaration leaves it open', async () => {
    const { executor } = await scratch(`
      CREATE TABLE t (a bigint, b varchar(9), c double, d blob, e decimal(15,2), f date, g datetime, h boolean, i, j json);
      INSERT INTO t VALUES (1, 'x', 1, x'00', 2, '2001-01-01', 1700000000, 1, 1.5, NULL)`);
    const expected = 'int64 text float64 bytes float64 text int64 int64 float64 text';
    expect(await typesOf(executor, 'SELECT * FROM t')).toBe(expected);
    expect(await typesOf(executor, 'SELECT * FROM t WHERE 0')).toBe(expected);
  });

  it('tell dates from decimals in a copied table, which declares both as NUM', async () => {
    const { executor } = await scratch(`
      CREATE TABLE t (day date, price decimal(9,2)); INSERT INTO t VALUES ('2001-01-01', 2);
      CREATE TABLE copy AS SELECT * FROM t`);
    expect(await typesOf(executor, 'SELECT *, min(day), sum(price) FROM copy')).toBe('text float64 text float64');
  });

  it('make numbers of numeric expressions, whatever the first rows hold', async () => {
    const { executor } = await scratch(`
      CREATE TABLE t (n int, price numeric);
      INSERT INTO t SELECT i, iif(i > 2000, 0.5, 1) FROM ${series(3000)}`);
    const aggregates = 'SELECT count(*), min(n), avg(n), sum(price), group_concat(n) FROM t';
    expect(await typesOf(executor, aggregates)).toBe('int64 int64 float64 float64 text');
    expect(await typesOf(executor, 'SELECT n + 1, n / 2.0, NULL FROM t WHERE n > 2990')).toBe('int64 float64 text');
    expect(await firstColumn(executor, 'SELECT coalesce(sum(price), 0) FROM t WHERE n = 3000')).toEqual([0.5]);
  });
});

describe('values', () => {
  it.each([
    ['integer', '(9223372036854775807), (-9223372036854775808)', [2n ** 63n - 1n, -(2n ** 63n)], 0],
    ['integer', "(1.5), ('x'), (x'00ff'), (9e999)", ['1.5', 'x', "X'00FF'", 'Infinity'], 4],
    ['real', '(9e999), (-9e999), (5e-324), (2), (NULL)', [Infinity, -Infinity, 5e-324, 2, null], 0],
    ['numeric', "(4), (4.5), (9007199254740993), ('trace')", [4, 4.5, '9007199254740993', 'trace'], 2],
    ['text', "('a' || char(0) || 'b'), (''), ('é😀'), (x'41')", ['a\0b', '', 'é😀', "X'41'"], 1],
    ['blob', "(x''), ('text'), (2), (2.0), (-0.0)", [new Uint8Array(), 'text', '2', '2.0', '-0.0'], 4],
  ])('in a %s column arrive exact: %s', async (type, values, expected, unrepresentable) => {
    const { executor } = await scratch(`CREATE TABLE t (v ${type}); INSERT INTO t VALUES ${values}`);
    const { rows, batches } = await read(executor, 'SELECT v FROM t');
    expect(rows.map(({ v }) => v)).toEqual(expected);
    expect(batches[0].vectors[0].unrepresentable?.size ?? 0).toBe(unrepresentable);
  });

  it('keep their storage class through a compound of mixed affinity', async () => {
    const { executor } = await scratch(`
      CREATE TABLE r (v real); INSERT INTO r VALUES (0.5);
      CREATE TABLE i (v int); INSERT INTO i VALUES (9007199254740993)`);
    expect(await firstColumn(executor, 'SELECT v FROM r UNION ALL SELECT v FROM i')).toEqual([0.5, '9007199254740993']);
  });

  it('keep the order of the query, across batches', async () => {
    const { executor, direct } = await scratch(`CREATE TABLE t AS SELECT i * 7919 % 3001 AS n FROM ${series(3000)}`);
    for (const sql of [
      'SELECT n FROM t ORDER BY n DESC; -- done',
      'SELECT n FROM t WHERE n % 2 ORDER BY -n LIMIT 1100 OFFSET 3',
      'SELECT n FROM t UNION ALL SELECT n FROM t ORDER BY 1',
    ]) {
      expect(await firstColumn(executor, sql)).toEqual(direct.prepare(sql).pluck().all());
    }
    const { batches } = await read(executor, 'SELECT n FROM t', 1300);
    expect(batches.map(({ rowCount }) => rowCount)).toEqual([1300, 1300, 400]);
  });

  it('come once each and in order, whichever way SQLite reads the table', async () => {
    const { executor, direct } = await scratch(`
      CREATE TABLE t AS SELECT i * 7919 % 3001 AS n, i % 7 AS m FROM ${series(3000)}; CREATE INDEX by_m ON t (m)`);
    for (const rest of [
      'WHERE m > 2 AND n % 2',
      'WHERE m IN (5, 1)',
      'WHERE m = 1 OR rowid < 9',
      'WHERE EXISTS (SELECT 1 FROM t u WHERE u.rowid = t.n AND u.m = 0)',
      'ORDER BY m DESC',
      'ORDER BY m, n',
      'ORDER BY rowid DESC LIMIT 700 OFFSET 5',
      'LIMIT 700',
      'GROUP BY m',
    ]) {
      const sql = `SELECT n FROM t ${rest}`;
      expect(await firstColumn(executor, sql), sql).toEqual(direct.prepare(sql).pluck().all());
    }
  });

  it('are computed once, also where their bytes are checked', async () => {
    const { executor } = await scratch(`CREATE TABLE t AS SELECT i FROM ${series(3)}`);
    const texts = await firstColumn(executor, 'SELECT char(65533) || random() FROM t');
    expect(texts).toEqual(Array(3).fill(expect.stringMatching(/^\ufffd-?\d+$/)));
  });

  it('come in batches bounded in bytes, and from more columns than a function takes', async () => {
    const { executor } = await scratch('');
    const { batches } = await read(executor, `SELECT zeroblob(1 << 20) FROM ${series(20)}`);
    expect(batches.map(({ rowCount }) => rowCount)).toEqual(Array(10).fill(2));
    const numbers = Array.from({ length: 1500 }, (_, at) => BigInt(at));
    const { rows } = await read(executor, `SELECT ${numbers.map((n) => `${n} AS c${n}`).join()}`);
    expect(Object.values(rows[0])).toEqual(numbers);
  });
});

describe.each(ENCODINGS)('in a %s database', (encoding) => {
  const invalid = { 'UTF-8': '61ff62', 'UTF-16le': '3dd86100', 'UTF-16be': 'd83d0061' }[encoding];
  const queries = ['SELECT v FROM t', 'SELECT v FROM t UNION ALL SELECT 1 WHERE 0'];

  it.each(queries)('valid text is kept and invalid text refused: %s', async (sql) => {
    const { executor, direct } = await scratch(`PRAGMA encoding = '${encoding}'; CREATE TABLE t (v text)`);
    const texts = ['a\ufffd', '😀', 'a\0b', 'x\ufeff', 'é'.repeat(100)];
    for (const text of texts) direct.prepare('INSERT INTO t VALUES (?)').run(text);
    expect(await firstColumn(executor, sql)).toEqual(texts);
    direct.exec(`INSERT INTO t VALUES (CAST(x'${invalid}' AS TEXT))`);
    await expect(read(executor, sql)).rejects.toMatchObject({ code: 'VALUE_UNREPRESENTABLE' });
  });

  it.each(['', 'text', 'numeric', 'real', 'text COLLATE NOCASE'])(
    'boundaries of a "%s" column mean their own values to the sqlite3 client',
    async (type) => {
      const { executor, direct, filename } = await scratch(`
        PRAGMA encoding = '${encoding}'; CREATE TABLE t (v ${type});
        INSERT INTO t VALUES (-9223372036854775808), (9223372036854775807), (x''), (x'00ff'), (''), ('10'), ('it''s'),
          ('a' || char(0) || 'b'), ('a' || char(13, 10)), (char(65279, 97)), (char(65535)), ('😀'),
          (CAST(x'${invalid}' AS TEXT))`);
      const reals = [0.1, -0.3, 5e-324, Number.MAX_VALUE, Infinity, -Infinity, 2 ** 63, 1e23, 4];
      for (let power = -300; power < 300; power += 7) reals.push(Math.PI * 10 ** power);
      for (const real of reals) direct.prepare('INSERT INTO t VALUES (?)').run(real);
      const { key } = executor.syntax.compare((await executor.describe('SELECT v FROM t'))[0]);
      const texts = await firstColumn(executor, `SELECT ${key.toText('v')} FROM t ORDER BY rowid`);
      const below = texts.map((text) => `SELECT sum(v < ${key.literal(text)}), sum(v = ${key.literal(text)}) FROM t;`);
      const ranks = 'SELECT rank() OVER (ORDER BY v) - 1, count(*) OVER (PARTITION BY v) FROM t ORDER BY rowid;';
      expect(await client(filename, below.join('\n'))).toEqual(await client(filename, ranks));
    },
  );
});

describe('literals', () => {
  it('mean what bound parameters mean', async () => {
    const { executor } = await scratch('');
    for (const [type, text, expected] of [
      ['float64', '-0.1', -0.1],
      ['int64', '-9223372036854775808', -(2n ** 63n)],
      ['bool', 'true', 1n],
      ['text', "'; --\0", "'; --\0"],
      ['bytes', '00ff', Uint8Array.of(0, 255)],
      ['date', '2001-02-03', '2001-02-03'],
    ]) {
      const literal = executor.syntax.literal({ type, text });
      expect(await firstColumn(executor, `SELECT ${literal}`)).toEqual([expected]);
      expect(await collect(executor.statements.run(`SELECT 1 WHERE ? IS ${literal}`, [{ type, text }]))).toHaveLength(
        1,
      );
    }
  });

  it('refuse what SQLite would change', async () => {
    const { syntax } = (await scratch('')).executor;
    expect(() => syntax.literal({ type: 'float64', text: 'NaN' })).toThrow(/cannot hold/);
    expect(() => syntax.literal({ type: 'uint64', text: String(2n ** 63n) })).toThrow(/cannot hold/);
    expect(() => syntax.literal({ type: 'int64', text: '1 OR 1' })).toThrow(/not a valid/);
  });
});

it('an exact order ties only identical values', async () => {
  const { executor } = await scratch(`
    CREATE TABLE t (v COLLATE NOCASE); INSERT INTO t VALUES ('a'), ('A'), ('a'), (1), (1.0), (0), (0.0), (-0.0)`);
  const order = executor.syntax.compare((await executor.describe('SELECT v FROM t'))[0]).exactOrder('v');
  const ranks = `SELECT max(r) FROM (SELECT dense_rank() OVER (ORDER BY ${order.join()}) AS r FROM t)`;
  expect(await firstColumn(executor, ranks)).toEqual([7n]);
});
