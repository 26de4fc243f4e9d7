import { BatchBuilder, setText, type ColumnType } from '@querybasket/core/dialect-kit';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { run, type Context } from './harness.js';

function batchesOf(type: ColumnType, ...texts: string[]) {
  const builder = new BatchBuilder([{ type }]);
  for (const text of texts) setText(builder.vectors[0]!, builder.addRow(), text);
  return Readable.from([builder.finish()]);
}

export function describeWriting(context: Context): void {
  it('a statement that is run again takes each parameter by its own type', async () => {
    await context.sql("CREATE TABLE people (name varchar(9)); INSERT INTO people VALUES ('ann'), ('bob'), ('42')");
    const executor = await context.open();
    const sql = 'SELECT name FROM people WHERE name = ?';
    expect(await run(executor, sql, [{ type: 'int64', text: '42' }])).toEqual([['42']]);
    expect(await run(executor, sql, [{ type: 'text', text: null }])).toEqual([]);
    expect(await run(executor, sql, [{ type: 'text', text: 'ann' }])).toEqual([['ann']]);
  });

  describe('procedures', () => {
    it('give their first result, and fail if a later statement does', async () => {
      const executor = await context.open({ writable: true });
      await executor.writing!.execute(`CREATE PROCEDURE below (top int) BEGIN
        SELECT d FROM digits WHERE d < top ORDER BY d; SELECT 'second'; IF top = 1 THEN SIGNAL SQLSTATE '45000'; END IF; END`);
      const call = (top: number) => run(executor, 'CALL below(?)', [{ type: 'int32', text: String(top) }]);
      expect(await executor.statements.check('CALL below(?)', 1)).toEqual({ columns: undefined });
      await expect(executor.statements.check('CALL absent()', 0)).rejects.toMatchObject({ code: 'QUERY_FAILED' });
      await expect(call(1)).rejects.toMatchObject({ code: 'QUERY_FAILED' });
      expect(await call(0)).toEqual([]);
      expect(await call(2)).toEqual([[0], [1]]);
    });
  });

  describe('a load', () => {
    const lenient = { writable: true, session: { settings: { sql_mode: '', time_zone: 'Test/Fold' } } };

    it.each<[string, ColumnType, string, string]>([
      ['decimal(5,1)', 'decimal', '1.50', '1.25'],
      ['decimal(5,1)', 'text', '1.5', '1.25'],
      ['int', 'float64', '1e3', '1.5'],
      ['tinyint', 'int32', '127', '128'],
      ['float', 'float64', '0.5', '0.1'],
      ['double', 'int64', '9007199254740992', '9007199254740993'],
      ['datetime', 'timestamp', '2031-01-01T00:00:01', '2031-01-01T00:00:00.5'],
      ['date', 'timestamp', '2031-01-01T00:00:00', '2031-01-01T00:00:01'],
      ['varchar(2)', 'text', 'ab', 'ab '],
      ['varchar(2) CHARACTER SET latin1', 'text', 'é', '東'],
      ['double', 'float64', '1', 'NaN'],
    ])('into %s from %s takes %s, and refuses to change %s', async (native, type, fits, changes) => {
      await context.sql(`DROP TABLE IF EXISTS narrow; CREATE TABLE narrow (v ${native})`);
      const { writing } = await context.open(lenient);
      const load = (...texts: string[]) => writing!.load(['narrow'], [{ name: 'v', type }], batchesOf(type, ...texts));
      await load(fits);
      await expect(load(fits, changes)).rejects.toMatchObject({ name: 'QueryBasketError' });
      expect(await context.sql('SELECT COUNT(*) FROM narrow')).toBe('1');
    });

    it('keeps instants and zero dates, and leaves the session as it was', async () => {
      const executor = await context.open(lenient);
      const [settings, columns] = [await executor.settings(), [{ name: 'v', type: 'timestamptz' }] as const];
      await executor.writing!.createTable(['loaded'], columns, { scratch: true });
      const texts = ['0000-00-00 00:00:00', '2021-10-31T00:30:00Z', '2021-10-31T01:30:00Z'];
      await executor.writing!.load(['loaded'], columns, batchesOf('timestamptz', ...texts));
      expect((await run(executor, 'SELECT v FROM loaded')).flat()).toEqual(texts);
      expect(await executor.settings()).toEqual(settings);
    });

    it('refuses a table that cannot roll back', async () => {
      await context.sql('CREATE TABLE forgetful (v int) ENGINE = MyISAM');
      const { writing } = await context.open(lenient);
      const loading = writing!.load(['forgetful'], [{ name: 'v', type: 'int32' }], batchesOf('int32', '1'));
      await expect(loading).rejects.toMatchObject({ code: 'UNSUPPORTED' });
    });

    it('takes the type and collation of a column that it is like', async () => {
      await context.sql(
        'CREATE TABLE model (a char(3) COLLATE latin1_german2_ci, b int unsigned, c decimal(50,2), d timestamp(3) NULL)',
      );
      const { catalog, writing } = await context.open({ writable: true });
      const model = await catalog.describe('SELECT * FROM model');
      await writing!.createTable(
        ['copy'],
        model.map((like) => ({ ...like, like, key: true })),
        { scratch: true },
      );
      await writing!.prepareForJoin(['copy'], ['a', 'b']);
      const copy = await catalog.describe('SELECT * FROM copy');
      expect(copy.map(({ native }) => native)).toEqual(['varchar(3)', 'int unsigned', 'decimal(50,2)', 'timestamp(3)']);
      expect(copy[0]!.collation).toEqual(model[0]!.collation);
    });
  });
}
