import type { Dialect } from '@querybasket/core/dialect-kit';
import { parseConnection, type SqliteOptions } from './connect/connection.js';
import { openExecutor } from './executor.js';
import { joinRules } from './sql/join-rules.js';

const sqliteDialect: Dialect<string | SqliteOptions> = {
  name: 'sqlite',
  blocking: true,
  module: import.meta.url,
  joinRules,
  open: async (source, options) => openExecutor(parseConnection(source), options),
};

export default sqliteDialect;
