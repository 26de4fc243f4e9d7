import { startProxy } from '@querybasket/servers';
import { queuedExtract } from '../contenders/queue.js';
import type { Contest, Scenario } from '../scenario.js';
import { FLIGHT_SUMS, loadFlights } from '../workloads/flights.js';

const BYTES_PER_SECOND = 2_000_000;
const PAGES = 64;

export default {
  title: 'Flights from PostgreSQL to Arrow on queue workers, each connection capped at 2 MB/s',
  runs: 1,
  async prepare({ rows, servers }): Promise<Contest> {
    const [server, redis] = await Promise.all([servers.postgres(), servers.redis()]);
    const expected = await loadFlights(server, rows);
    const { url } = await startProxy({ target: server, bytesPerSecond: BYTES_PER_SECOND });
    const extract = { url, sql: 'SELECT * FROM flights', format: 'arrow', sums: FLIGHT_SUMS } as const;
    const fleet = { ...extract, redis: redis.url, splitSize: Math.ceil(Number(expected.rows) / PAGES) };
    const [four, one] = [queuedExtract({ ...fleet, workers: 4 }), queuedExtract({ ...fleet, workers: 1 })];
    return { contenders: [four, one], expected, targets: [{ contender: four, against: one, minSpeedup: 3.5 }] };
  },
} satisfies Scenario;
