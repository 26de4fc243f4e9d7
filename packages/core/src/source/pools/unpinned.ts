import type { HeldConsistency } from '../../contracts/run.js';
import type { Connections } from '../connections.js';
import type { Reader } from '../reader.js';
import { closeAll, type ReaderPool } from './pool.js';

/** Each statement sees its own snapshot, so any connection will do. `planner` is one that is open already. */
export function unpinnedPool(connections: Connections, planner: Reader, held: HeldConsistency): ReaderPool {
  const waiting = [planner];
  return {
    held,
    readAt: new Date().toISOString(),
    exclusive: false,
    async take(request) {
      if (!request.threaded && waiting.length > 0) return waiting.pop();
      await closeAll(waiting);
      return request.need === 'spare' ? connections.openSpare(request) : connections.open(request);
    },
    give: (reader) => reader.close(),
    close: () => closeAll(waiting),
  };
}
