import { querybasketExtract } from '../contenders/querybasket.js';
import { PAGES } from '../formulas.js';
import { countPages } from '../probes.js';
import { MAX_PARQUET_MEGABYTES, type Contest, type Scenario, type Target } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';

/** Ten times the rows with nothing more to load. A UNION ALL would be read as one stream, and this is split. */
const TENFOLD = 'SELECT lineitem.* FROM lineitem CROSS JOIN generate_series(1, 10)';

export default {
  title: 'Memory to Parquet, at the size and at ten times the rows',
  runs: 1,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const tenfold = Object.fromEntries(
      Object.entries(expected).map(([name, sum]) => [name, String(10n * BigInt(sum))]),
    );
    const pairs = ([undefined, 'one file'] as const).map((to) => {
      const work = to ? 'One Parquet file' : 'A directory of Parquet files';
      const extract = { ...ALL_LINEITEM, url: server.url, format: 'parquet', to } as const;
      const small = querybasketExtract({ ...extract, name: `${work}, 1×` });
      const large = { ...querybasketExtract({ ...extract, name: `${work}, 10×`, sql: TENFOLD }), expected: tenfold };
      if (!to) large.probe = countPages;
      return { work, small, large };
    });
    const targets = pairs.flatMap(({ work, small, large }): Target[] => {
      const grown = { work: `${work}, ten times the rows by a cross join`, contender: large };
      return [
        { work, contender: small, maxMegabytes: MAX_PARQUET_MEGABYTES },
        { ...grown, maxMegabytes: 1.2 * MAX_PARQUET_MEGABYTES },
        { ...grown, against: small, maxMemoryRatio: 1.2 },
        ...(large.probe ? [{ ...grown, ...PAGES }] : []),
      ];
    });
    return { contenders: pairs.flatMap(({ small, large }) => [small, large]), expected, targets };
  },
} satisfies Scenario;
