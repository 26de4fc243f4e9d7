import { lookup } from '@querybasket/lookup';
import { beforeAll, describe, expect, expectTypeOf, test, vi } from 'vitest';
import { collect, lookUp, startSqlite } from './support.js';

const BY_ID = 'SELECT name, size FROM parts WHERE id = {id}';
const ids = (...values) => values.map((id) => ({ id }));
const never = new Promise(() => undefined);
let db;
let file;

beforeAll(async () => {
  file = await startSqlite(
    'CREATE TABLE parts (id INTEGER PRIMARY KEY, name TEXT, size INTEGER, kind TEXT, photo BLOB)',
    "INSERT INTO parts VALUES (1, 'bolt', 10, 'a', x'00'), (2, 'nut', NULL, 'a', NULL), (3, '007', 0, 'b', NULL)",
    'CREATE TABLE log (n INTEGER)',
  );
  db = file.db;
  return file.stop;
});

const failureOf = (...args) => collect(lookup(db, ...args)).catch((error) => error);

describe('output', () => {
  test('is the input then the result, in input order', async () => {
    const found = await lookUp(db, BY_ID, [{ id: 2, name: 'mine' }, { id: 9, name: 'lost' }, { id: 1 }]);
    expect(found.rows).toEqual([
      { id: 2, name: 'mine', name_2: 'nut', size: null },
      { id: 1, name: null, name_2: 'bolt', size: 10n },
    ]);
    expect(found).toMatchObject({ inputs: 3, unmatched: 1, rejected: 0 });
  });

  test('mixes fields and expressions, with NULL passing through a null row', async () => {
    const output = ['table.name', 'total=input1.size + table.size', '"the id" = id', 'input1.*'];
    const inputs = [1, 9].map((id) => ({ id, size: 5 }));
    expect((await lookUp(db, BY_ID, inputs, { output, onEmpty: 'null-row' })).rows).toEqual([
      { name: 'bolt', total: 15n, 'the id': 1, id: 1, size: 5 },
      { name: null, total: null, 'the id': 9, id: 9, size: 5 },
    ]);
  });

  test('may come from functions, which are typed', async () => {
    const run = lookup(db, BY_ID, [{ part: { number: 1 } }], {
      params: { id: ({ part }) => part.number },
      output: ({ part }, { name }) => `${part.number} ${name}`,
    });
    expectTypeOf(run).toExtend<AsyncIterable<string>>();
    expect(await collect(run)).toEqual(['1 bolt']);
  });

  test('keeps a field named __proto__', async () => {
    const { rows } = await lookUp(db, BY_ID, [JSON.parse('{"id":1,"__proto__":"x"}')]);
    expect(Object.entries(rows[0])[1]).toEqual(['__proto__', 'x']);
  });

  test('never loses a field that the first input lacks', async () => {
    const inputs = [{ id: 1 }, { id: 1, extra: 'x' }];
    expect((await failureOf(BY_ID, inputs)).message).toMatch(/^Input 2: .*"extra"/);
    const { rows } = await lookUp(db, BY_ID, inputs, { inputTypes: { extra: 'text' } });
    expect(rows.map(({ extra }) => extra)).toEqual([null, 'x']);
  });

  test('takes the rows of another query', async () => {
    const { rows } = await lookUp(db, BY_ID, db.rows('SELECT id + 1 AS id FROM parts ORDER BY id'));
    expect(rows.map(({ name }) => name)).toEqual(['nut', '007']);
  });

  test('has a null row where types come from values', async () => {
    const sql = 'SELECT size + {id}, size / 4.0 AS quarter FROM parts WHERE id = {id}';
    expect((await lookUp(db, sql, ids(9, 1), { onEmpty: 'null-row' })).rows).toEqual([
      { id: 9, column1: null, quarter: null },
      { id: 1, column1: 11n, quarter: 2.5 },
    ]);
  });
});

describe('the check', () => {
  test.each([
    ['SELECT * FROM nowhere WHERE id = {id}', {}, 'QUERY_FAILED'],
    ['SELECT {id', {}, 'INVALID_QUERY'],
    ['SELECT id}', {}, 'INVALID_QUERY'],
    ['SELECT ?', {}, 'INVALID_QUERY'],
    ['', { allowWrites: true }, 'INVALID_QUERY'],
    ['UPDATE parts SET size = {id} -- one part\rWHERE id = {id}', { allowWrites: true }, 'INVALID_QUERY'],
    ['SELECT {}', {}, 'INVALID_OPTION'],
    ['SELECT {table.id}', {}, 'INVALID_OPTION'],
    ['SELECT {nothing}', {}, 'UNKNOWN_COLUMN'],
    ['WITH x AS (SELECT 1) DELETE FROM parts WHERE id = {id}', {}, 'INVALID_QUERY'],
    [BY_ID, { output: ['table.nothing'] }, 'UNKNOWN_COLUMN'],
    [BY_ID, { output: ['1 + 1'] }, 'INVALID_OPTION'],
    [BY_ID, { output: ['x=year(size)'] }, 'INVALID_OPTION'],
    ['SELECT id FROM parts', { output: ['x=id'] }, 'INVALID_OPTION'],
    [BY_ID, { schema: { nothing: 'text' } }, 'UNKNOWN_COLUMN'],
    ['SELECT photo FROM parts', { schema: { photo: 'int32' } }, 'INVALID_OPTION'],
    [BY_ID, { batchsize: 1 }, 'INVALID_OPTION'],
    [BY_ID, { batchSize: 10_001 }, 'INVALID_OPTION'],
  ])('refuses %s with %j before any row', async (sql, options, code) => {
    const run = lookup(db, sql, ids(1), { ...options, onError: () => undefined });
    await expect(run.next()).rejects.toMatchObject({ code });
    expect(run.summary.statements).toBe(0);
  });
});

describe('a failing input', () => {
  test('stops the lookup after the rows before it', async () => {
    const run = lookup(db, BY_ID, ids(1, 3, 1), { output: ['x=10 / size'] });
    expect((await run.next()).value).toEqual({ x: '1' });
    await expect(run.next()).rejects.toThrow('Input 2: The output x: It divides by zero.');
  });

  test('gives none of its rows, and rejects only itself', async () => {
    const sql = 'SELECT name FROM parts WHERE id >= {id} ORDER BY id DESC';
    const found = await lookUp(db, sql, [...ids(3, 2), null, ...ids(3)], { schema: { NAME: 'int32' } });
    expect(found.rows).toEqual([3, 3].map((id) => ({ id, NAME: 7 })));
    expect(found.rejects.map(({ position, code }) => `${position} ${code}`)).toEqual([
      '2 VALUE_UNREPRESENTABLE',
      '3 INVALID_INPUT',
    ]);
  });

  test.each([
    ['any', []],
    ['one', [1, 3]],
    ['at-most-one', [1]],
    ['at-least-one', [3]],
  ])('is one with other than %s matches', async (expected, positions) => {
    const { rejects } = await lookUp(db, 'SELECT name FROM parts WHERE kind = {id}', ids('a', 'b', 'c'), {
      expect: expected,
    });
    expect(rejects.map(({ position }) => position)).toEqual(positions);
  });
});

describe('the source', () => {
  test('may fall quiet while results are pending, and need not end', async () => {
    async function* live() {
      yield* ids(1, 2);
      await never;
    }
    const run = lookup(db, BY_ID, live());
    expect([(await run.next()).value.name, (await run.next()).value.name]).toEqual(['bolt', 'nut']);
    await run.return();
  });

  test('is read only a little ahead, and is closed on leaving', async () => {
    let read = 0;
    let closed = false;
    function* endless() {
      try {
        for (;;) yield { id: (read++ % 3) + 1 };
      } finally {
        closed = true;
      }
    }
    const run = lookup(db, BY_ID, endless(), { batchSize: 10 });
    for (let taken = 0; taken < 100; taken++) await run.next();
    await db.fetch('SELECT 1');
    expect(read).toBeLessThanOrEqual(130);
    await run.return();
    expect(closed).toBe(true);
  });

  test('has its next batch under way before the outputs of the last are made', async () => {
    const run = lookup(db, BY_ID, ids(1, 2, 3, 1, 2, 3), { batchSize: 2, output: () => run.summary.statements });
    expect(await collect(run)).toEqual([2, 2, 3, 3, 3, 3]);
  });

  test('may fail, after what it gave is answered', async () => {
    function* broken() {
      yield { id: 1 };
      throw new Error('broken');
    }
    const run = lookup(db, BY_ID, broken());
    expect((await run.next()).value.name).toBe('bolt');
    await expect(run.next()).rejects.toThrow('broken');
  });

  test.each([0, 1])('cannot hold up a signal or a closing database after %i inputs', async (given) => {
    async function* quiet() {
      yield* ids(1).slice(0, given);
      await never;
    }
    const own = await startSqlite('CREATE TABLE parts (id INTEGER, name TEXT, size INTEGER)');
    const controller = new AbortController();
    const runs = [lookup(own.db, BY_ID, quiet(), { signal: controller.signal }), lookup(own.db, BY_ID, quiet())];
    const ends = runs.map((run) => collect(run).catch(({ code }) => code));
    await vi.waitUntil(() => runs.every(({ summary }) => summary.inputs === given));
    controller.abort();
    expect(await ends[0]).toBe('CANCELLED');
    await own.stop();
    expect(await ends[1]).toBe('CANCELLED');
  });
});

describe('reuse', () => {
  test('equal parameters are fetched once', async () => {
    const found = await lookUp(db, 'SELECT size + 1 AS more FROM parts WHERE id = {id}', ids(1, 3, 1, 1, '1', 3));
    expect(found).toMatchObject({ statements: 2, inputs: 6 });
  });

  test('the cache has a size', async () => {
    const found = await lookUp(db, BY_ID, ids(1, 2, 1, 3, 1, 2), { batchSize: 1, cache: { size: 2 } });
    expect(found.statements).toBe(4);
  });

  test('the cache has an age', async () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    const run = lookup(db, BY_ID, ids(1, 1, 1), { batchSize: 1, cache: { size: 2, maxAge: 1000 } });
    const statements = [];
    for (const time of [0, 1000, 1001]) {
      now.mockReturnValue(time);
      await run.next();
      statements.push(run.summary.statements);
    }
    now.mockRestore();
    await run.return();
    expect(statements).toEqual([1, 1, 2]);
  });

  test('the cache stores no errors', async () => {
    const found = await lookUp(db, 'SELECT name FROM parts WHERE json({id}) IS NULL', ids('{', '{'), {
      cache: { size: 9 },
    });
    expect(found).toMatchObject({ statements: 2, rejected: 2 });
  });

  test('no write runs ahead of the caller', async () => {
    const run = lookup(db, 'INSERT INTO log VALUES ({id}) RETURNING n', ids(7, 7, 8), { allowWrites: true });
    await run.next();
    await run.next();
    await run.return();
    expect(await db.fetch('SELECT n FROM log')).toEqual([{ n: 7n }, { n: 7n }]);
  });
});
