import { onBaseline, querybasketExtract } from '../contenders/querybasket.js';
import type { Measurement } from '../measure.js';
import { countPages } from '../probes.js';
import { FULL_ROWS, type Contender, type Contest, type Scenario } from '../scenario.js';
import { loadNumbers } from '../workloads/numbers.js';

const FULL_NUMBERS = 20_000;

export default {
  title: 'Each extra page, from PostgreSQL to CSV on one connection',
  async prepare({ rows, servers, baseline }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadNumbers(server, Math.max(200, Math.round((FULL_NUMBERS * rows) / FULL_ROWS)));
    const inPagesOf = (size: number): Contender => {
      const flags = ['--concurrency', '1', '--split-size', String(size)];
      const extract = {
        name: `pages of ${size} rows`,
        url: server.url,
        sql: 'SELECT * FROM numbers',
        sums: ['id'],
        flags,
      };
      return { ...querybasketExtract({ ...extract, format: 'csv' }), probe: countPages };
    };
    const [many, few] = [inPagesOf(10), inPagesOf(100)];
    const [earlierMany, earlierFew] = [onBaseline(many, baseline), onBaseline(few, baseline)];
    return {
      contenders: [few, many, earlierMany, earlierFew],
      expected,
      targets: [
        { quantity: 'Client CPU ms', contender: many, others: [few], compute: computeMsAPage },
        {
          quantity: 'Client CPU ratio',
          contender: many,
          against: earlierMany,
          others: [few, earlierFew],
          compute: (own, other, ownFew, otherFew) => computeMsAPage(own, ownFew) / computeMsAPage(other, otherFew),
          max: 0.5,
        },
      ],
    };
  },
} satisfies Scenario;

/** Both runs read the same rows, so the difference leaves out the cost of starting and of the rows. */
function computeMsAPage(many: Measurement, few: Measurement): number {
  return (1000 * ((many.cpuSeconds ?? NaN) - (few.cpuSeconds ?? NaN))) / (many.probed! - few.probed!);
}
