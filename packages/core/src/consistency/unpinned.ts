import type { Connections } from '../connections/connections.js';
import type { Reader } from '../connections/reader.js';
import { closeAll, type Held, type Instant } from './instant.js';

/** Each statement sees its own instant, so any connection will do. `planner` is one that is open already. */
export function unpinned(connections: Connections, planner: Reader, held: Held): Instant {
  const waiting = [planner];
  return {
    held,
    async take(request) {
      if (!request.threaded && waiting.length > 0) return waiting.pop();
      await closeAll(waiting);
      return request.need === 'spare' ? connections.openSpare(request) : connections.open(request);
    },
    give: (reader) => reader.close(),
    close: () => closeAll(waiting),
  };
}
