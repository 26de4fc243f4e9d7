import type { Catalog, Executor, Syntax } from '@querybasket/core/dialect-kit';
import type { Describer } from '../read/describe.js';
import { inspect } from './inspect.js';
import { sampleKeys } from './sample.js';
import type { Server } from '../connect/server.js';
import { tableOf } from './tables.js';

export function catalogOf(server: Server, describer: Describer, syntax: Syntax): Catalog & Pick<Executor, 'describe'> {
  return {
    describe: async (sql) => (await describer.describe(sql)).columns,
    inspect: (sql) => inspect(server, sql),
    table: (name) => tableOf(server, name),
    sampleKeys: (sample) => sampleKeys(server, describer, syntax, sample),
  };
}
