import { describe, expect, it } from 'vitest';
import { firstColumn, scratch, series } from './scratch.js';

const SCHEMA = `
  CREATE TABLE a (id integer PRIMARY KEY, name text COLLATE NOCASE, n int); CREATE TABLE b (id int, code text);
  CREATE VIEW plain AS SELECT id AS k, name FROM a;
  CREATE VIEW alike AS SELECT id FROM a UNION ALL SELECT id FROM b;
  CREATE VIEW mixed AS SELECT id FROM a UNION ALL SELECT code FROM b;
  CREATE VIEW over_mixed AS SELECT * FROM (SELECT * FROM 'mixed');
  CREATE VIEW lucky AS SELECT id FROM a WHERE random() > 0;
  CREATE VIEW top AS SELECT id FROM a LIMIT 5;
  CREATE VIEW ranked AS SELECT id, rank() OVER (ORDER BY n) FROM a;
  CREATE VIEW total AS SELECT max(n) FROM a;
  CREATE VIEW filtered AS SELECT max(n, 1) FROM a WHERE n > (SELECT avg(n) FROM a);
  CREATE VIRTUAL TABLE words USING fts5(body)`;

describe('describe', () => {
  it('gives origins and collations through views and subqueries', async () => {
    const { catalog } = (await scratch(SCHEMA)).executor;
    const columns = await catalog.describe('SELECT *, name COLLATE RTRIM, k + 1 FROM (SELECT * FROM plain)');
    expect(columns.map(({ origin }) => origin?.column)).toEqual(['id', 'name', undefined, undefined]);
    expect(columns.map(({ collation }) => collation.equality)).toEqual(['exact', 'loose', 'padded', 'exact']);
  });

  it.each([
    ['SELECT * FROM alike', true],
    ['SELECT body FROM words', true],
    ['SELECT * FROM (SELECT 1 UNION ALL SELECT 2)', true],
    ['WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 3) SELECT i FROM s', true],
    ['SELECT * FROM mixed', false],
    ['SELECT x.id FROM b, over_mixed x', false],
    ['SELECT name FROM a UNION ALL SELECT code FROM b', false],
    ['SELECT CAST(id AS TEXT) FROM a UNION ALL SELECT id + 1 FROM b', false],
    ['SELECT * FROM (WITH b AS (SELECT name AS id FROM a) SELECT id FROM a UNION ALL SELECT id FROM b)', false],
  ])('gives no origin for %s, and a key: %s', async (sql, keyed) => {
    const { catalog, syntax } = (await scratch(SCHEMA)).executor;
    const [column] = await catalog.describe(sql);
    expect(column.origin).toBeUndefined();
    expect(syntax.compare(column).key !== undefined).toBe(keyed);
  });

  it('does not take the rowid for a column of that name', async () => {
    const { catalog } = (await scratch('CREATE TABLE t (rowid integer)')).executor;
    expect((await catalog.describe('SELECT oid FROM t'))[0].origin).toBeUndefined();
    expect((await catalog.describe('SELECT * FROM t'))[0].origin).toEqual({ table: ['t'], column: 'rowid' });
  });
});

describe('table', () => {
  it('knows which primary keys allow NULL, and only base tables', async () => {
    const { catalog } = (
      await scratch(`${SCHEMA}; CREATE TABLE loose (k text PRIMARY KEY); CREATE TABLE odd (k integer PRIMARY KEY DESC);
        CREATE TABLE clustered (x, y, PRIMARY KEY (y, x)) WITHOUT ROWID`)
    ).executor;
    expect(await catalog.table(['MAIN', 'A'])).toMatchObject({ name: ['a'], notNull: ['id'], estimatedRows: 0 });
    expect((await catalog.table(['loose'])).notNull).toEqual([]);
    expect((await catalog.table(['odd'])).notNull).toEqual([]);
    expect(await catalog.table(['clustered'])).toMatchObject({
      notNull: ['x', 'y'],
      indexes: [{ columns: ['y', 'x'], primary: true, unique: true, sorted: true }],
    });
    for (const name of ['plain', 'words', 'missing']) expect(await catalog.table([name])).toBeUndefined();
  });

  it('marks an index whose order is not that of the rows', async () => {
    const { catalog } = (
      await scratch(`CREATE TABLE t (serial UNIQUE, shuffled UNIQUE);
        INSERT INTO t SELECT i, i * 7919 % 20011 FROM ${series(20_000)}`)
    ).executor;
    const { indexes } = await catalog.table(['t']);
    expect(indexes.filter(({ scattered }) => scattered).map(({ columns }) => columns)).toEqual([['shuffled']]);
  });

  it("lists only what serves ranges in the columns' own order", async () => {
    const { catalog } = (
      await scratch(`CREATE TABLE t (a, b COLLATE NOCASE, c);
        CREATE UNIQUE INDEX partial ON t (c) WHERE c > 0; CREATE INDEX computed ON t (c + 1);
        CREATE UNIQUE INDEX recollated ON t (a, b COLLATE BINARY); CREATE UNIQUE INDEX own ON t (b)`)
    ).executor;
    const { indexes } = await catalog.table(['t']);
    expect(indexes.map(({ columns, unique }) => `${columns} ${unique}`).sort()).toEqual(['a false', 'b true']);
  });
});

describe('inspect', () => {
  it.each([
    ['SELECT * FROM lucky', /"lucky" calls random/, undefined],
    ['SELECT date() FROM a', /date/, undefined],
    ["SELECT strftime('%s') FROM a", /strftime/, undefined],
    ["SELECT julianday('NOW')", /clock/, undefined],
    ['SELECT current_timestamp', /clock/, undefined],
    ["SELECT date(name), strftime('%Y', name) FROM a", undefined, undefined],
    ["SELECT n, id AS total FROM a WHERE name = 'now'", undefined, undefined],
    ['SELECT * FROM top', /LIMIT/, /LIMIT/],
    ['SELECT * FROM ranked', undefined, /OVER/],
    ['SELECT * FROM total', undefined, /max/],
    ['SELECT json_group_array(n) FROM a', undefined, /json_group_array/],
    ['SELECT * FROM over_mixed', undefined, /affinity/],
    ['SELECT * FROM filtered, alike', undefined, undefined],
  ])('%s', async (sql, ...patterns) => {
    const { unrepeatable, wholeWork } = await (await scratch(SCHEMA)).executor.catalog.inspect(sql);
    expect([unrepeatable, wholeWork]).toEqual(patterns.map((pattern) => pattern && expect.stringMatching(pattern)));
  });

  it('counts what an index finds', async () => {
    const { catalog } = (await scratch(`${SCHEMA}; INSERT INTO a (id) SELECT i FROM ${series(20_000)}`)).executor;
    expect((await catalog.inspect('SELECT * FROM plain')).estimatedRows).toBe(20_000);
    expect((await catalog.inspect('SELECT * FROM plain WHERE k <= 100 ORDER BY name')).estimatedRows).toBe(100);
  });
});

describe('boundaries', () => {
  const EXTREMES = 'iif(i = 1, -9223372036854775808, iif(i = 20000, 9223372036854775807, i))';

  it.each(['i - 500', 'i * i * i', EXTREMES])('balance rowids of %s, behind a column named rowid', async (id) => {
    const { executor } = await scratch(`
      CREATE TABLE t (rowid text); INSERT INTO t (oid, rowid) SELECT ${id}, 'x' FROM ${series(20_000)}`);
    const ranges = await executor.catalog.physicalRanges(await executor.catalog.table(['t']), 'q', 4);
    const counts = ranges.map((range) => `(SELECT count(*) FROM t q WHERE ${range})`);
    expect(await firstColumn(executor, `SELECT ${counts.join(" || ' ' || ")}`)).toEqual(['5000 5000 5000 5000']);
  });

  it('balance a skewed composite text key, where there is no rowid', async () => {
    const { executor } = await scratch(`
      CREATE TABLE t (site text COLLATE NOCASE, n, PRIMARY KEY (site, n)) WITHOUT ROWID;
      INSERT INTO t SELECT iif(i > 900, 'Z' || i, 'a'), i * i FROM ${series(1000)}`);
    const table = await executor.catalog.table(['t']);
    const columns = await executor.describe('SELECT * FROM t');
    const { toText, literal } = executor.syntax.compare(columns[0]).key;
    const key = columns.map((described) => ({ column: described.name, described, toText }));
    const boundaries = await executor.catalog.sampleKeys({ table, key, pages: 4 });
    const counts = boundaries.map((texts) => `(SELECT count(*) FROM t WHERE (site, n) < (${texts.map(literal)}))`);
    expect(await firstColumn(executor, `SELECT ${counts.join(" || ' ' || ")}`)).toEqual(['250 500 750']);
    expect(await executor.catalog.physicalRanges(table, 't', 4)).toBeUndefined();
  });
});
