import { unsupported, type Statements } from '@querybasket/core/dialect-kit';
import { createStatements as createPostgresStatements, type Channel } from '@querybasket/postgres/internal';
import { createResults } from './results.js';
import type { Server } from './server.js';

export function createStatements(channel: Channel, { isRedshift }: Server): Statements {
  const statements = createPostgresStatements(channel, createResults(channel));
  return {
    failureEndsSnapshot: true,
    check: (sql, parameterCount) => statements.check(sql, parameterCount),
    async *run(sql, parameters): ReturnType<Statements['run']> {
      // Parameters travel as text, which a VARBYTE may take for its bytes.
      if (isRedshift && parameters.some(({ type, text }) => type === 'bytes' && text !== null)) {
        throw unsupported(
          'Bytes cannot be bound to a statement on Redshift.',
          'Pass their hex as text, and put FROM_HEX around the placeholder.',
        );
      }
      const results = statements.run(sql, parameters)[Symbol.asyncIterator]();
      const inSnapshot = channel.inTransaction;
      try {
        for (let next; !(next = await results.next()).done;) yield next.value;
      } finally {
        // Stopping a statement would end the snapshot, so one that is left early is read to its end.
        while (inSnapshot && !(await results.next()).done);
        await results.return?.();
      }
    },
  };
}
