import { describeDialect } from '@querybasket/conformance';
import { standardSyntax } from '@querybasket/core/dialect-kit';
import { dialect } from 'querybasket-duckdb-example';
import { startDuckdb } from './engine.js';

/** The same dialect with only the four members that an executor must have. */
const minimal = {
  name: 'minimal',
  async open(source, options) {
    const { describe, stream, close } = await dialect.open(source, options);
    return { syntax: { ...standardSyntax, nullsAlwaysLast: true }, describe, stream, close };
  },
};

describeDialect({ name: 'The required part', claims: [], start: () => startDuckdb(minimal) });
