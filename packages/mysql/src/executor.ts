import type { Executor, OpenOptions, Syntax } from '@querybasket/core/dialect-kit';
import { catalogOf } from './catalog/catalog.js';
import { comparisonOf } from './sql/comparison.js';
import type { Connection } from './connect/connection.js';
import { Describer } from './read/describe.js';
import type { Flavour } from './flavour.js';
import { plainParameters } from './sql/plain-parameters.js';
import { readBatches } from './read/results.js';
import { meetServer, recordedSettings } from './connect/server.js';
import { withDefaults } from './connect/settings.js';
import { snapshotsOf } from './snapshots/snapshots.js';
import { statementsOf } from './read/statements.js';
import { syntaxFor } from './sql/syntax.js';
import { writingOf } from './write/writing.js';

export async function openExecutor(connection: Connection, options: OpenOptions, flavour: Flavour): Promise<Executor> {
  const server = await meetServer(withDefaults(connection, flavour.client), options, flavour);
  const { channel } = server;
  const describer = new Describer(server);
  const syntax: Syntax = {
    ...syntaxFor(server),
    ...plainParameters(connection.driver.timezone),
    compare: (column) => comparisonOf(server, column, column.collation && describer.collation(column.collation.name)),
  };
  const catalog = catalogOf(server, describer, syntax);
  return {
    syntax,
    describe: catalog.describe,
    catalog,
    snapshots: snapshotsOf(server),
    statements: statementsOf(server, describer, syntax.lexicon),
    writing: options.writable ? writingOf(server, describer) : undefined,
    identity: async () => (await channel.query(`SELECT CONCAT_WS('/', ${flavour.serverName}, DATABASE())`))[0]![0]!,
    settings: () => recordedSettings(channel),
    stream: (sql, columns, batchRows) => readBatches(server, sql, columns, batchRows),
    cancel: () => channel.cancel(),
    usable: () => channel.usable(),
    close: () => channel.close(),
  };
}
