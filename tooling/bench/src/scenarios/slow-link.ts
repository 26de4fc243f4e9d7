import { startProxy } from '@querybasket/servers';
import { querybasketExtract } from '../contenders/querybasket.js';
import type { Contender, Contest, Scenario } from '../scenario.js';
import { LINEITEM_SUMS, loadLineitem } from '../workloads/lineitem.js';

/** Low enough that eight connections wait for the link, not for two cores. */
const LINK = { bytesPerSecond: 5e6, delayMs: 5 };

export default {
  title: '8 connections, each capped at 5 MB/s with a 10 ms round trip',
  // The cap sets the time, so runs hardly differ.
  runs: 1,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const { url } = await startProxy({ target: server, ...LINK });
    const extract = { url, sql: 'SELECT * FROM lineitem', format: 'arrow', sums: LINEITEM_SUMS } as const;
    const over = (connections: number, name: string): Contender =>
      querybasketExtract({ ...extract, name, flags: ['--concurrency', String(connections)] });
    const [contender, against] = [over(8, '8 connections'), over(1, '1 connection')];
    return { contenders: [contender, against], expected, targets: [{ contender, against, minSpeedup: 7 }] };
  },
} satisfies Scenario;
