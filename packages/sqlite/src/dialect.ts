import type { Dialect } from '@querybasket/core/internal';
import { toConnection, type SqliteOptions } from './connection.js';
import { openExecutor } from './executor.js';

const sqliteDialect: Dialect<string | SqliteOptions> = {
  name: 'sqlite',
  blocking: true,
  module: import.meta.url,
  open: async (source, options) => openExecutor(toConnection(source), options),
};

export default sqliteDialect;
