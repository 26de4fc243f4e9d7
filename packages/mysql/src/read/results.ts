import {
  convertBatch,
  schemaChanged,
  type Batch,
  type Column,
  type Parameter,
  type SourceColumn,
} from '@querybasket/core/dialect-kit';
import { executeCommand } from '../protocol/binding.js';
import { TYPE, type Field } from '../protocol/packets.js';
import type { Prepared } from '../protocol/reply.js';
import { restate, withoutOffsets } from './restate.js';
import { RowDecoder } from '../values/rows.js';
import type { Server } from '../connect/server.js';
import { toColumn } from '../values/types.js';
import { assertNoHarmfulWarning } from './warnings.js';

export interface Result {
  columns: SourceColumn[];
  batch: Batch;
}

/**
 * The first result set of a prepared statement, in the types that the server gives as it runs. In a zone whose offset
 * changes, a TIMESTAMP comes as the timestamp on that zone's clock.
 */
export function execute(
  { channel, zoneOffset }: Server,
  statement: Prepared,
  parameters: readonly Parameter[],
  batchRows: number,
): AsyncGenerator<Result, void> {
  const onClock = (field: Field): Field =>
    field.type === TYPE.timestamp && zoneOffset === undefined ? { ...field, type: TYPE.datetime } : field;
  return channel.exchange(executeCommand(statement.id, parameters), async function* (reply) {
    const fields = (await reply.nextResult())?.map(onClock);
    if (!fields) return;
    const columns = fields.map((field) => toColumn(field));
    const decoder = new RowDecoder(fields, columns, batchRows, zoneOffset ?? 0);
    while (await reply.binaryRows(decoder.onRow)) yield { columns, batch: decoder.finish() };
    await reply.drain();
    const batch = decoder.finish();
    if (batch.rowCount > 0) yield { columns, batch };
  });
}

/** A statement that is ready to run, restated where its values would not otherwise come exactly. */
export interface Query {
  fields: Field[];
  parameterCount: number;
  run(parameters: readonly Parameter[], batchRows: number): AsyncGenerator<Result, void>;
  release(): void;
}

export async function prepareQuery(server: Server, sql: string): Promise<Query> {
  const { channel } = server;
  let statement = await channel.prepare(sql);
  const { fields, parameterCount } = statement;
  const restated = await restate(server, sql, fields).catch((error: unknown) => {
    channel.release(statement);
    throw error;
  });
  if (restated) {
    channel.release(statement);
    statement = await channel.prepare(restated.sql);
  }
  return {
    fields,
    parameterCount,
    async *run(parameters, batchRows): AsyncGenerator<Result, void> {
      for await (const result of execute(server, statement, parameters, batchRows)) {
        yield restated ? withoutOffsets(result, fields, restated.shifted) : result;
      }
    },
    release: () => channel.release(statement),
  };
}

export async function* readBatches(
  server: Server,
  sql: string,
  columns: readonly Column[],
  batchRows: number,
): AsyncGenerator<Batch, void> {
  const query = await prepareQuery(server, sql);
  try {
    assertTypes(
      columns,
      query.fields.map((field) => toColumn(field)),
    );
    for await (const result of query.run([], batchRows)) {
      if (result.columns.length !== columns.length) assertTypes(columns, result.columns);
      // The server may settle on another width for a computed column once it has planned the query.
      const alike = columns.every(({ type }, at) => type === result.columns[at]!.type);
      yield alike ? result.batch : convertBatch(result.batch, columns);
    }
    await assertNoHarmfulWarning(server, true);
  } finally {
    query.release();
  }
}

function assertTypes(planned: readonly Column[], found: readonly Column[]): void {
  const at = (planned.length > found.length ? planned : found).findIndex(
    (_, at) => planned[at]?.type !== found[at]?.type,
  );
  if (at < 0) return;
  const change = `column ${at + 1} was ${planned[at]?.type ?? 'absent'}, and is now ${found[at]?.type ?? 'absent'}`;
  throw schemaChanged(change);
}
