import type { Executor, OpenOptions } from '@querybasket/core/dialect-kit';
import { catalogOf } from './catalog/catalog.js';
import { compare } from './sql/comparison.js';
import type { Connection } from './connect/connection.js';
import { openLink } from './protocol/link.js';
import { stream, type Reading } from './read/results.js';
import { identityOf, meetServer, recordedSettings } from './connect/server.js';
import { snapshotsOf } from './snapshots/snapshots.js';
import { statementsOf } from './read/statements.js';
import { syntaxFor } from './sql/syntax.js';
import { writingOf } from './write/writing.js';

export async function openExecutor(connection: Connection, options: OpenOptions): Promise<Executor> {
  const link = await openLink(connection, options);
  try {
    const reading: Reading = { link, server: await meetServer(link, options) };
    const { snapshots, checked } = snapshotsOf(reading);
    const statements = statementsOf(reading, options.writable ?? false);
    const catalog = catalogOf(reading);
    return {
      syntax: { ...syntaxFor(reading.server), compare: (column) => compare(column, reading.server) },
      describe: catalog.describe,
      catalog,
      snapshots,
      statements: { ...statements, run: (...request) => checked(statements.run(...request)) },
      writing: options.writable ? writingOf(reading) : undefined,
      identity: () => identityOf(link, reading.server),
      settings: () => recordedSettings(link),
      stream: (...request) => checked(stream(reading, ...request)),
      cancel: () => link.cancel(),
      usable: () => link.usable(),
      close: () => link.close(),
    };
  } catch (error) {
    await link.close();
    throw error;
  }
}
