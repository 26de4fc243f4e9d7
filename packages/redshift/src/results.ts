import {
  LIMITS,
  schemaChanged,
  type Batch,
  type DescribedColumn,
  type Lexicon,
  type SourceColumn,
} from '@querybasket/core/dialect-kit';
import {
  describeMessages,
  executeMessages,
  RowDecoder,
  unterminated,
  type Channel,
  type Field,
  type Results,
  type TextRow,
} from '@querybasket/postgres/internal';
import { explained } from './errors.js';
import { toColumn, getSourceType } from './types.js';

const CURSOR = 'querybasket_cursor';
/** The most that a cluster of one node allows. */
const FETCH_ROWS = 1_000;
const MAX_FETCHES_PER_ROUND_TRIP = 32;

export async function describe(channel: Channel, sql: string): Promise<Field[]> {
  return (await channel.describe(sql)).fields ?? [];
}

function createDecoder(fields: readonly Field[], batchRows: number): { decoder: RowDecoder; binary: boolean[] } {
  const typed = fields.map((field) => ({ type: toColumn(field).type, source: getSourceType(field) }));
  return {
    decoder: new RowDecoder(typed, batchRows, false),
    binary: typed.map(({ source }) => source.encoding !== undefined),
  };
}

function checkAlike(was: readonly string[], is: readonly string[]): void {
  if (was.join() !== is.join()) throw schemaChanged(`its columns were (${was.join(', ')}) and are (${is.join(', ')})`);
}

/**
 * Compares only what decoding depends on. A value with more digits than the described scale is kept as an
 * unrepresentable value.
 */
function checkTypes(found: readonly Field[], expected: readonly Field[]): void {
  const getTypeName = (field: Field): string => getSourceType(field).name;
  checkAlike(expected.map(getTypeName), found.map(getTypeName));
}

/**
 * Reads an open cursor. Each round trip is read to its end before a batch is yielded, so that stopping early needs no
 * cancel, which would abort the transaction. While the rows are small, the number of fetches per round trip doubles.
 */
async function* fetchAll(
  channel: Channel,
  cursor: string,
  fields: readonly Field[],
  batchRows: number,
): AsyncGenerator<Batch, void> {
  const { decoder, binary } = createDecoder(fields, batchRows);
  const fetch = [...describeMessages(`FETCH FORWARD ${FETCH_ROWS} FROM ${cursor}`), ...executeMessages([], binary)];
  for (let fetches = 1; ;) {
    const batches: Batch[] = [];
    let rows = 0;
    let bytes = 0;
    let ended = false;
    const answers = channel.exchange(Array<Buffer[]>(fetches).fill(fetch).flat(), {
      ...decoder.onRow,
      row(buffer, view, start, end) {
        rows++;
        bytes += end - start;
        return decoder.onRow.row(buffer, view, start, end);
      },
    });
    for await (const message of answers) {
      if (message.name === 'rowDescription') checkTypes(message.fields, fields);
      else if (message.name === 'paused') batches.push(decoder.finish());
      // A server may cut a fetch short, so only an empty one proves the end.
      else if (message.name === 'commandComplete') [ended, rows] = [rows === 0, 0];
    }
    yield* batches;
    if (ended) break;
    if (bytes < LIMITS.batchBytes / 4) fetches = Math.min(MAX_FETCHES_PER_ROUND_TRIP, fetches * 2);
  }
  if (decoder.rowCount > 0) yield decoder.finish();
}

/** Redshift has no COPY TO STDOUT. A cursor lives in a transaction: the snapshot's, or one of its own. */
export async function* streamByCursor(
  channel: Channel,
  lexicon: Lexicon,
  sql: string,
  columns: readonly SourceColumn[],
  batchRows: number,
): AsyncGenerator<Batch, void> {
  const own = !channel.inTransaction;
  let declared = false;
  try {
    if (own) await channel.begin();
    const fields = await describe(channel, sql);
    checkAlike(
      columns.map(({ type }) => type),
      fields.map((field) => toColumn(field).type),
    );
    await channel.query(`DECLARE ${CURSOR} CURSOR FOR ${unterminated(sql, lexicon)}`);
    declared = true;
    yield* fetchAll(channel, CURSOR, fields, batchRows);
  } catch (error) {
    throw explained(error);
  } finally {
    // If this fails, so has the connection or its transaction, and it is no longer usable.
    if (own) await channel.end('ROLLBACK').catch(() => {});
    else if (declared) await channel.query(`CLOSE ${CURSOR}`).catch(() => {});
  }
}

/** A statement may be of any kind, so it is read through a portal rather than a cursor. */
export function createResults(channel: Channel): Results {
  const described = new WeakMap<readonly DescribedColumn[], Field[]>();
  return {
    async check(sql): ReturnType<Results['check']> {
      const { fields = [], parameterTypes } = await channel.describe(sql);
      const columns = fields.map(toColumn);
      described.set(columns, fields);
      return { columns, parameterTypes: parameterTypes.map((dataTypeID) => getSourceType({ dataTypeID }).name) };
    },
    async *read(sql, columns, batchRows, values: TextRow): AsyncGenerator<Batch, void> {
      const fields = described.get(columns)!;
      const { decoder, binary } = createDecoder(fields, batchRows);
      const messages = [...describeMessages(sql), ...executeMessages(values, binary)];
      for await (const message of channel.exchange(messages, decoder.onRow)) {
        if (message.name === 'rowDescription') checkTypes(message.fields, fields);
        else if (message.name === 'paused') yield decoder.finish();
      }
      if (decoder.rowCount > 0) yield decoder.finish();
    },
    async *fetch(cursor): AsyncGenerator<{ columns: DescribedColumn[]; batch: Batch }, void> {
      const fields = await describe(channel, `FETCH FORWARD ${FETCH_ROWS} FROM ${cursor}`);
      const columns = fields.map(toColumn);
      for await (const batch of fetchAll(channel, cursor, fields, LIMITS.batchRows)) yield { columns, batch };
    },
  };
}
