import { hasCode, QueryBasketError } from '@querybasket/core/dialect-kit';
import type { DatabaseError } from 'pg';

const SERIALIZATION_FAILURE = '1023';

/** Redshift gives some failures only a number for a message, and their cause as the detail. */
export function explained(error: unknown): unknown {
  if (!hasCode(error, 'QUERY_FAILED')) return error;
  const { message = '', detail } = (error.cause ?? {}) as Partial<DatabaseError>;
  if (!detail || !/^\d+$/.test(message)) return error;
  return new QueryBasketError('QUERY_FAILED', `The server said: ${detail.replace(/\.$/, '')} (${message}).`, {
    remedy: 'Try again, at a time when the tables are not being written or replaced.',
    transient: message === SERIALIZATION_FAILURE,
    cause: error.cause,
  });
}
