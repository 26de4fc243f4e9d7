import { QueryBasketError } from '@querybasket/core/dialect-kit';
import type { Server } from '../connect/server.js';
import { assertNoneZeroed } from './zeroed-dates.js';

/** MariaDB's "the query result may be incomplete". */
const CUT_SHORT = '1931';

/** Call it straight after a statement. Throws where the server changed the result and only warned of it. */
export async function assertNoHarmfulWarning(server: Server, mayHoldDates: boolean): Promise<void> {
  const { warnings } = server.channel.outcome;
  if (warnings === 0) return;
  const listed = await server.channel.query<[string, string, string]>('SHOW WARNINGS');
  const [, , cutShort] = listed.find(([, code]) => code === CUT_SHORT) ?? [];
  if (cutShort) {
    throw new QueryBasketError(
      'LIMIT_EXCEEDED',
      `The server stopped the query early: ${cutShort.replace(/\.$/, '')}.`,
      {
        remedy: 'Raise max_recursive_iterations in the session settings, or remove LIMIT ROWS EXAMINED.',
      },
    );
  }
  if (mayHoldDates) assertNoneZeroed(server, listed, warnings);
}
