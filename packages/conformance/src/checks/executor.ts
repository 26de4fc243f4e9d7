import {
  BatchBuilder,
  QueryBasketError,
  toRows,
  setText,
  setValue,
  type Batch,
  type Column,
  type ColumnType,
  type FullExecutor,
  type Parameter,
  type Value,
} from '@querybasket/core/dialect-kit';
import { describe, expect } from 'vitest';
import type { Cell } from '../cells.js';
import { HOSTILE_TEXT, ITEMS, NUMBERS } from '../fixtures.js';
import type { Harness } from '../harness.js';
import { inOrder, judge } from '../judge.js';
import { cellsOf } from '../routes.js';
import { SAMPLES, type Sample } from '../samples.js';

const LISTS: [ColumnType, Value[]][] = [
  ['list<int32>', [[1, null, -3], [], null]],
  ['list<int64>', [[9007199254740993n]]],
  ['list<text>', [['sea, green', '', 'NULL', null, '"{\\}']]],
];

const int = (value: number): Parameter => ({ type: 'int32', text: String(value) });

async function run(executor: FullExecutor, sql: string, parameters: Parameter[] = []): Promise<Cell[][]> {
  let marks = 0;
  const marked = sql.replaceAll('?', () => executor.syntax.placeholder(++marks));
  const rows: Cell[][][] = [];
  for await (const { columns, batch } of executor.statements.run(marked, parameters)) {
    rows.push(cellsOf(toRows(columns, batch)));
  }
  return rows.flat();
}

/** A batch of an id, counted from `firstId`, and one value. A string is the value's text. */
function batchOf(type: ColumnType, values: readonly Value[], firstId = 0): Batch {
  const builder = new BatchBuilder([{ type: 'int32' }, { type }]);
  const [ids, vector] = builder.vectors;
  for (const value of values) {
    const row = builder.addRow();
    setValue(ids!, row, firstId + row);
    if (typeof value === 'string') setText(vector!, row, value);
    else setValue(vector!, row, value);
  }
  return builder.finish();
}

async function* inTurn(...batches: (Batch | Error)[]): AsyncGenerator<Batch> {
  for (const batch of batches) yield batch instanceof Error ? await Promise.reject(batch) : batch;
}

export function describeStatements(harness: Harness): void {
  describe('statements', () => {
    harness.itWith('statements', 'are checked without being run', async () => {
      const { statements, syntax } = await harness.executor(true);
      const checked = await statements.check(`SELECT id, label FROM items WHERE id = ${syntax.placeholder(1)}`, 1);
      expect(checked.columns?.map(({ name }) => name)).toEqual(['id', 'label'].map((name) => harness.name(name)));
      expect((await statements.check(`DELETE FROM items WHERE id > ${syntax.placeholder(1)}`, 1)).columns).toEqual([]);
      await expect(statements.check('SELECT id FROM nowhere', 0)).rejects.toMatchObject({ code: 'QUERY_FAILED' });
      expect(await harness.count('items')).toBe(ITEMS);
    });

    harness.itWith('statements', 'bind text as text, in order', async () => {
      const executor = await harness.executor();
      for (const [at, text] of HOSTILE_TEXT.entries()) {
        const sql = 'SELECT id, label FROM items WHERE id > ? AND label = ?';
        const rows = await run(executor, sql, [int(0), { type: 'text', text }]);
        judge(inOrder([[at + 1, text]]), rows, 'the statement');
      }
    });

    harness.itWith('statements', 'leave the connection usable after a failure or an early exit', async () => {
      const executor = await harness.executor();
      await expect(run(executor, 'SELECT id FROM nowhere')).rejects.toMatchObject({ code: 'QUERY_FAILED' });
      const results = executor.statements.run('SELECT a.n FROM numbers a, numbers b WHERE a.n < 200', []);
      for await (const { batch } of results) if (batch.rowCount > 0) break;
      expect(executor.usable()).toBe(true);
      expect(await run(executor, 'SELECT n FROM numbers WHERE n >= ?', [int(1)])).toHaveLength(NUMBERS - 1);
    });

    harness.itWith('readOnlyConnections', 'cannot write unless the connection is writable', async () => {
      const executor = await harness.executor();
      expect(executor.writing).toBeUndefined();
      await expect(run(executor, 'DELETE FROM items WHERE id > ?', [int(0)])).rejects.toBeInstanceOf(QueryBasketError);
      expect(await harness.count('items')).toBe(ITEMS);
    });
  });
}

export function describeWriting(harness: Harness): void {
  let tables = 0;

  async function newTable(type: ColumnType): Promise<{ executor: FullExecutor; name: string; columns: Column[] }> {
    const executor = await harness.executor(true);
    const name = harness.name(`written${tables++}`);
    const columns: Column[] = [
      { name: harness.name('id'), type: 'int32' },
      { name: harness.name('v'), type },
    ];
    await executor.writing!.createTable([name], columns, { scratch: false });
    return { executor, name, columns };
  }

  async function readBack(table: string, type: ColumnType): Promise<Cell[][]> {
    const types = { [harness.name('v')]: type };
    return cellsOf(await harness.database().fetch(`SELECT v FROM ${table} ORDER BY id`, { types }));
  }

  async function expectStored(table: string, { type, family }: Sample, texts: (string | null)[]): Promise<void> {
    const values = texts.map((text) => [type === 'bytes' && text !== null ? Buffer.from(text, 'hex') : text]);
    const truth = inOrder(values, [family]);
    judge(truth, await harness.reader.read(`SELECT v FROM ${table} ORDER BY id`), 'the independent reader');
    judge(truth, await readBack(table, type), 'fetch');
  }

  describe('writing', () => {
    for (const sample of SAMPLES) {
      const { type } = sample;
      const narrow = harness.subject.narrowTypes?.includes(type);
      const promise = narrow ? 'exactly, or refuses' : 'exactly';
      const texts = [...sample.texts.slice(0, narrow ? 1 : undefined), null];

      harness.itWith('writing', `loads ${type} ${promise}`, async () => {
        const { executor, name, columns } = await newTable(type);
        await executor.writing!.load([name], columns, inTurn(batchOf(type, texts)));
        if (narrow) {
          const extremes = inTurn(batchOf(type, sample.texts, texts.length));
          await expect(executor.writing!.load([name], columns, extremes)).rejects.toBeInstanceOf(QueryBasketError);
        }
        await expectStored(name, sample, texts);
      });

      harness.itWith('writing', `binds ${type} ${promise}`, async () => {
        const { executor, name } = await newTable(type);
        const insert = (id: number, text: string | null): Promise<unknown> =>
          run(executor, `INSERT INTO ${name} VALUES (?, ?)`, [int(id), { type, text }]);
        for (const [id, text] of texts.entries()) await insert(id, text);
        if (narrow) await expect(insert(texts.length, sample.texts.at(-1)!)).rejects.toBeInstanceOf(QueryBasketError);
        await expectStored(name, sample, texts);
      });
    }

    for (const [type, values] of LISTS) {
      harness.itWith('lists', `loads ${type} exactly`, async () => {
        const { executor, name, columns } = await newTable(type);
        await executor.writing!.load([name], columns, inTurn(batchOf(type, values)));
        expect(await readBack(name, type)).toEqual(values.map((value) => [value]));
      });
    }

    harness.itWith('writing', 'loads nothing when its source fails, and appends afterwards', async () => {
      const { executor, name, columns } = await newTable('text');
      const many = batchOf('text', Array<string>(5 * NUMBERS).fill('a line of text'));
      await executor.writing!.load([name], columns, inTurn(batchOf('text', ['kept'])));
      await expect(executor.writing!.load([name], columns, inTurn(many, many, new Error('dry')))).rejects.toThrow(
        'dry',
      );
      expect(await harness.count(name)).toBe(1);
      await executor.writing!.load([name], columns, inTurn(many, many));
      expect(await harness.count(name)).toBe(1 + 2 * many.rowCount);
    });

    harness.itWith('writing', 'loads nothing when the server refuses a late row', async () => {
      const { writing } = await harness.executor(true);
      const { integer } = harness.vocabulary;
      await writing!.execute(`CREATE TABLE picky (id ${integer}, v ${integer} NOT NULL)`);
      const columns = ['id', 'v'].map((name): Column => ({ name: harness.name(name), type: 'int32' }));
      const batches = inTurn(batchOf('int32', Array<number>(5 * NUMBERS).fill(1)), batchOf('int32', [2, null]));
      await expect(writing!.load([harness.name('picky')], columns, batches)).rejects.toBeInstanceOf(QueryBasketError);
      expect(await harness.count('picky')).toBe(0);
    });

    harness.itWith('writing', 'creates, readies, lists, renames and drops tables with awkward names', async () => {
      const writing = (await harness.executor(true)).writing!;
      const [first, second, unrelated] = ["odd_ é's one", `odd_ ${harness.vocabulary.marksInNames} two`, 'oddX'];
      const key = `a ${harness.vocabulary.marksInNames} b`;
      const columns = [
        { name: 'select', type: 'int32' },
        { name: key, type: 'text', key: true },
      ] as const;
      for (const name of [first, unrelated]) await writing.createTable([name], columns, { scratch: true });
      await writing.load([first], columns, inTurn(batchOf('text', ['a', 'A', 'a '])));
      await writing.prepareForJoin([first], [key]);
      await writing.renameTable([first], second);
      expect(await writing.listTables('odd_')).toEqual([second]);
      const [table, text] = [second, key].map((name) => harness.vocabulary.quoteName(name));
      const matches = await harness.count(`${table} x JOIN ${table} y ON x.${text} = y.${text}`);
      expect(matches, 'exact matches').toBe(harness.vocabulary.padsText ? 5 : 3);
      for (const name of [second, second, unrelated]) await writing.dropTable([name]);
      expect(await writing.listTables('odd')).toEqual([]);
    });
  });
}
