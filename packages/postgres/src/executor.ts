import type { Executor, OpenOptions, Syntax } from '@querybasket/core/dialect-kit';
import { boundRows } from './sql/bound-rows.js';
import { catalogOf } from './catalog/catalog.js';
import { Channel } from './protocol/channel.js';
import { compare } from './sql/comparison.js';
import type { Connection } from './connect/connection.js';
import { columnsOf } from './read/describe.js';
import { logIn } from './connect/login.js';
import { inferTypes, plainLiteral } from './sql/plain-parameters.js';
import { readBatches, type Reading } from './read/results.js';
import { identityOf, meetServer, recordedSettings } from './connect/server.js';
import { createSnapshots } from './snapshots/snapshots.js';
import { statementsOf, type Results } from './read/statements.js';
import { syntaxFor } from './sql/syntax.js';
import { TypeRegistry } from './values/type-registry.js';
import { nativeOf, sqlTypeOf } from './values/types.js';
import { Wire } from './protocol/wire.js';
import { writingOf } from './write/writing.js';

export async function openExecutor(connection: Connection, options: OpenOptions): Promise<Executor> {
  const channel = new Channel(new Wire(await logIn(connection)), options.writable ?? false);
  const server = await meetServer(channel, options).catch(async (error: unknown) => {
    await channel.close();
    throw error;
  });
  const syntax: Syntax = {
    ...syntaxFor(server.standardStrings),
    compare,
    plainLiteral,
    resolve: (sql, parameters) => inferTypes(channel, sql, parameters.length),
    ...(server.arrayNulls && { boundRows }),
  };
  const reading: Reading = { channel, types: new TypeRegistry(channel), lexicon: syntax.lexicon };
  const { snapshots, inSnapshot, currentGuard } = createSnapshots(reading, server);
  const readStatement: Results['read'] = async function* (sql, ...request) {
    const guard = currentGuard();
    await guard?.protectStatement(sql);
    yield* readBatches(reading, sql, ...request, guard);
  };
  const catalog = catalogOf(reading, server);
  return {
    syntax,
    describe: catalog.describe,
    catalog,
    snapshots,
    statements: statementsOf(channel, resultsOf(reading, readStatement)),
    writing: options.writable ? writingOf(reading) : undefined,
    splitRefusal: server.splitRefusal,
    identity: () => identityOf(channel, server),
    settings: () => recordedSettings(channel),
    // A look-alike is more likely to have portals than binary COPY.
    stream: (sql, columns, batchRows) =>
      server.splitRefusal
        ? readBatches(reading, sql, columns, batchRows, [])
        : inSnapshot(sql, (guard) => readBatches(reading, sql, columns, batchRows, undefined, guard)),
    cancel: () => channel.cancel(),
    usable: () => channel.usable(),
    close: () => channel.close(),
  };
}

function resultsOf(reading: Reading, read: Results['read']): Results {
  return {
    async check(sql): ReturnType<Results['check']> {
      const { fields = [], parameterTypes } = await reading.channel.describe(sql);
      return {
        columns: await columnsOf(reading, fields),
        parameterTypes: (await reading.types.learn(parameterTypes)).map((type) => sqlTypeOf(nativeOf(type))),
      };
    },
    read,
  };
}
