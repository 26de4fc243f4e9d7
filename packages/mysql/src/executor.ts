import type { Executor, OpenOptions, Syntax } from '@querybasket/core/dialect-kit';
import { catalogOf } from './catalog.js';
import { comparisonOf } from './comparison.js';
import type { Connection } from './connection.js';
import { Describer } from './describe.js';
import type { Flavour } from './flavour.js';
import { plainParameters } from './plain-parameters.js';
import { readBatches } from './results.js';
import { meetServer, recordedSettings } from './server.js';
import { withDefaults } from './settings.js';
import { snapshotsOf } from './snapshots.js';
import { statementsOf } from './statements.js';
import { syntaxFor } from './syntax.js';
import { writingOf } from './writing.js';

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
