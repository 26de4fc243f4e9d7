import { beforeAll, describe, expect, it } from 'vitest';
import { collect, quietly, run, values, type Context } from './harness.js';

const bytes = (hex: string) => new Uint8Array(Buffer.from(hex, 'hex'));
const WIDEST = `${'9'.repeat(35)}.${'0'.repeat(29)}1`;

/** The column, its type here, and literals each with the value that it must give. */
const TYPES: [string, string, ...[string, unknown][]][] = [
  ['tinyint', 'int16', ['-128', -128]],
  ['tinyint unsigned', 'int16', ['255', 255]],
  ['boolean', 'int16', ['2', 2]],
  ['smallint', 'int16', ['-32768', -32768]],
  ['smallint unsigned', 'int32', ['65535', 65535]],
  ['mediumint', 'int32', ['-8388608', -8388608]],
  ['mediumint unsigned', 'int32', ['16777215', 16777215]],
  ['int unsigned zerofill', 'int64', ['4294967295', 4294967295n], ['7', 7n]],
  ['bigint unsigned', 'uint64', ['18446744073709551615', 18446744073709551615n]],
  ['decimal(5,5)', 'decimal(5,5)', ['-0.00001', '-0.00001']],
  ['decimal(6,2) unsigned zerofill', 'decimal(6,2)', ['1.5', '1.50']],
  [
    'decimal(38,0)',
    'decimal(38,0)',
    [`-${'9'.repeat(38)}`, `-${'9'.repeat(38)}`],
    ['999999999999999', '999999999999999'],
  ],
  ['decimal(65,30)', 'decimal', [WIDEST, WIDEST]],
  ['float', 'float32', ['16777215', 16777215], ['1000001', 1000001]],
  ['double', 'float64', ['0.30000000000000004e0', 0.30000000000000004]],
  ['bit(1)', 'bool', ['1', true], ['0', false]],
  ['bit(64)', 'uint64', ["X'ff00000000000001'", 0xff00000000000001n]],
  ['year', 'int16', ['2155', 2155], ['0', 0]],
  ['date', 'date', ["'1000-01-01'", '1000-01-01'], ["'0000-00-00'", '0000-00-00'], ["'2031-02-30'", '2031-02-30']],
  [
    'datetime(6)',
    'timestamp',
    ["'9999-12-31 23:59:59.999999'", '9999-12-31T23:59:59.999999'],
    ['0', '0000-00-00 00:00:00'],
  ],
  ['time(6)', 'time', ["'0:0:0'", '00:00:00'], ["'-0:0:0.000001'", '-00:00:00.000001'], ["'838:59:59'", '838:59:59']],
  ["enum('é','b')", 'text', ["'é'", 'é']],
  ["set('a','b')", 'text', ['3', 'a,b']],
  ['json', 'json', [`'{"k": 9007199254740993}'`, '{"k": 9007199254740993}']],
  ['binary(3)', 'bytes', ["X'ff'", bytes('ff0000')]],
  ['point', 'bytes', ['POINT(1, 2)', bytes('000000000101000000000000000000f03f0000000000000040')]],
  ['varchar(9) CHARACTER SET latin1', 'text', ["'€é'", '€é']],
  ['text CHARACTER SET utf16', 'text', ["'🧺'", '🧺'], ["REPEAT('é', 300)", 'é'.repeat(300)]],
];

const TEXTS = ['', "it's", 'a\\', '\\%', '"é"', 'a\0\n\x1a', '🧺'];
const MODES = ['', 'ANSI', 'NO_BACKSLASH_ESCAPES', 'TRADITIONAL'];

export function describeValues(context: Context): void {
  describe('values', () => {
    it.each(TYPES)('%s is %s', async (native, type, ...pairs) => {
      await context.sql(`
        SET sql_mode = 'ALLOW_INVALID_DATES'; DROP TABLE IF EXISTS typed; CREATE TABLE typed (id int PRIMARY KEY, v ${native});
        INSERT INTO typed VALUES (-1, NULL), ${pairs.map(([literal], at) => `(${at}, ${literal})`).join()}`);
      const db = context.database();
      const sql = 'SELECT v FROM typed ORDER BY id';
      expect((await db.split(sql)).schema[0]!.type).toBe(type);
      expect((await values(db, sql)).flat()).toEqual([null, ...pairs.map(([, value]) => value)]);
    });

    it('a computed BIT is its number, however it is reached', async () => {
      await context.sql(`
        CREATE TABLE bits (id int PRIMARY KEY, b bit(12)); INSERT INTO bits VALUES (1, 65), (2, 66);
        CREATE VIEW computed_bits AS SELECT id, COALESCE(b, b) AS b FROM bits`);
      for (const sql of [
        'SELECT COALESCE(b, b) AS b, id FROM bits ORDER BY id',
        'SELECT MAX(b) AS b FROM bits GROUP BY id ORDER BY 1',
        'SELECT (SELECT b FROM bits i WHERE i.id = o.id) AS b FROM bits o',
        'SELECT b, id FROM computed_bits ORDER BY id',
        'SELECT * FROM (SELECT IF(id, b, b) AS b FROM bits) q',
      ]) {
        const db = context.database();
        const basket = await db.split(sql, { ...quietly, splitSize: 1 });
        for (const query of [sql, basket]) {
          expect(
            (await collect(db.rows(query, quietly))).map(({ b }) => b),
            sql,
          ).toEqual([65n, 66n]);
        }
      }
    });

    it.skipIf(context.isMysql)('a recursive query is whole, or fails', async () => {
      const sql = 'WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 2000) SELECT n FROM r';
      await expect(context.database().fetch(sql)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
      await expect(collect(context.database().rows(sql))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
      expect(await context.with({ max_recursive_iterations: '5000' }).fetch(sql)).toHaveLength(2000);
    });

    it('a value may span packets', async () => {
      // With its row's header and its length, the first fills a packet exactly.
      for (const length of [0xffffff - 6, 20_000_000]) {
        const rows = await values(context.database(), `SELECT REPEAT('x', ${length}) FROM digits LIMIT 2`);
        expect(rows.map(([text]) => text === 'x'.repeat(length))).toEqual([true, true]);
      }
    });

    it('text that is not UTF-8 is refused', async () => {
      await context.sql("CREATE TABLE halves (v varchar(9)); SET sql_mode = ''; INSERT INTO halves VALUES (X'eda080')");
      const stored = await context.sql('SELECT HEX(v) FROM halves');
      const reading = values(context.database(), 'SELECT v FROM halves');
      // A server that will not store it has nothing to refuse.
      if (stored === 'EDA080') await expect(reading).rejects.toMatchObject({ code: 'VALUE_UNREPRESENTABLE' });
      else expect(Buffer.from((await reading)[0]![0] as string).toString('hex')).toBe(stored);
    });

    it.each(MODES)('parameters mean the same under the SQL mode "%s"', async (sql_mode) => {
      const db = context.with({ sql_mode, collation_connection: 'latin1_swedish_ci' });
      const texts = await values(db, { sql: `SELECT ${TEXTS.map(() => '?').join()}`, params: TEXTS });
      expect(texts).toEqual([TEXTS]);
      const others = [0.1, -1e-300, 2n ** 64n - 1n, bytes('005c27')];
      expect(
        await values(db, { sql: 'SELECT ?, ?, ?, ?', params: [{ type: 'float64', text: '0.1' }, ...others.slice(1)] }),
      ).toEqual([others]);
    });

    it('text parameters take the collation of a column', async () => {
      await context.sql(
        "CREATE TABLE swedish (v varchar(9) COLLATE latin1_swedish_ci); INSERT INTO swedish VALUES ('É\\\\')",
      );
      expect(await values(context.database(), { sql: 'SELECT v FROM swedish WHERE v = ?', params: ['é\\'] })).toEqual([
        ['É\\'],
      ]);
    });

    it('the tokens of a query follow its SQL mode', async () => {
      expect(await values(context.database(), `SELECT 'a\\';', "b;?", 1--1 # it's; ?\n-- ;`)).toEqual([
        ["a';", 'b;?', expect.anything()],
      ]);
      expect(await values(context.with({ sql_mode: 'NO_BACKSLASH_ESCAPES' }), "SELECT 'a\\', ';'")).toEqual([
        ['a\\', ';'],
      ]);
      expect(
        await values(context.with({ sql_mode: 'ANSI_QUOTES' }), 'SELECT "n" AS "a\\" FROM numbers WHERE n = 1'),
      ).toEqual([[1]]);
      const db = context.database();
      await expect(db.fetch('SELECT 1 /*!50000 INTO @x */')).rejects.toMatchObject({ code: 'INVALID_QUERY' });
      const mark = context.isMysql ? '/*!' : '/*M!';
      const basket = await db.split(`SELECT n FROM numbers ${mark} LIMIT 3 */`, { ...quietly, splitSize: 1 });
      expect(basket.reason).toContain('code inside a comment');
      expect(await collect(db.rows(basket))).toHaveLength(3);
    });
  });

  describe('TIMESTAMP', () => {
    /** Every 20 minutes for six days, across the hour that Test/Fold shows twice. */
    const instants = Array.from({ length: 432 }, (_, n) =>
      new Date((1635400800 + n * 1200) * 1000 + 250).toISOString().replace('0Z', 'Z'),
    );
    const texts = (rows: Record<string, unknown>[]) => rows.map(({ at }) => String(at).replace(/0*Z$/, 'Z'));
    beforeAll(async () => {
      await context.sql(`
        CREATE TABLE ticks (id int PRIMARY KEY, at timestamp(3) NULL, KEY (at));
        INSERT INTO ticks SELECT n, FROM_UNIXTIME(1635400800.25 + n * 1200) FROM numbers WHERE n < 432;
        CREATE VIEW ticks_seen AS SELECT * FROM ticks`);
    });

    it.each(['+00:00', '-09:30', 'Test/Fold'])(
      'is the true instant, as a value and as a key, in %s',
      async (time_zone) => {
        const db = context.with({ time_zone });
        for (const [sql, key] of [
          ['SELECT * FROM ticks', 'at'],
          ['SELECT at FROM ticks t ORDER BY id', undefined],
          ['SELECT b.at, a.id FROM ticks a JOIN ticks b ON b.id = a.id', 'id'],
        ] as const) {
          const basket = await db.split(sql, { key, splitSize: 25 });
          expect(basket.strategy).toBe('key');
          expect(basket.session.settings!.time_zone).toBe(time_zone);
          expect(texts(await collect(context.database().rows(basket))).sort(), sql).toEqual(instants);
        }
        const sorted = 'SELECT b.at FROM ticks a JOIN ticks b ON b.id = a.id ORDER BY a.id + b.id';
        expect(texts(await db.fetch(sorted))).toEqual(instants);
        const params = [{ type: 'timestamptz', text: instants[100]! }] as const;
        expect(await values(db, { sql: 'SELECT id FROM ticks WHERE at = ?', params })).toEqual([[100]]);
        const executor = await context.open({ session: { settings: { time_zone } } });
        const bound = await run(executor, 'SELECT id, at FROM ticks WHERE at = ?', [
          { type: 'timestamptz', text: instants[100]! },
        ]);
        expect(bound).toEqual([[100, expect.stringContaining(instants[100]!.slice(0, -1))]]);
      },
    );

    it("leaves the session's zone to decide which rows match", async () => {
      const sql = "SELECT MIN(id) FROM ticks WHERE at >= '2021-10-29 00:00'";
      expect(await values(context.with({ time_zone: '+00:00' }), sql)).toEqual([[54]]);
      expect(await values(context.with({ time_zone: 'Test/Fold' }), sql)).toEqual([[51]]);
    });

    it('is exact through a view or a union, or refused where the server loses the instant', async () => {
      const db = context.with({ time_zone: 'Test/Fold' });
      for (const sql of [
        'SELECT at, id FROM ticks_seen WHERE id < :n ORDER BY id',
        'SELECT at, id FROM ticks WHERE id < :n UNION ALL SELECT at, id FROM ticks WHERE id < 0 ORDER BY id',
      ]) {
        expect(texts(await db.fetch({ sql, params: { n: 198 } }))).toEqual(instants.slice(0, 198));
        const whole = db.fetch({ sql, params: { n: 432 } });
        if (context.isMysql) await expect(whole).rejects.toMatchObject({ code: 'VALUE_UNREPRESENTABLE' });
        else expect(texts(await whole)).toEqual(instants);
      }
    });
  });
}
