import { onBaseline, querybasketExtract, TWO_AT_ONCE } from '../contenders/querybasket.js';
import { PAGES, SECONDS } from '../formulas.js';
import { countPages } from '../probes.js';
import type { Contender, Contest, Scenario } from '../scenario.js';
import { LINEITEM_SUMS as sums, loadLineitemStart } from '../workloads/lineitem.js';

export default {
  title: 'Small results from PostgreSQL to Parquet',
  // Short runs are noisy.
  runs: 9,
  async prepare({ rows: wanted, servers, baseline }): Promise<Contest> {
    const server = await servers.postgres();
    const rows = Math.ceil(wanted / 20);
    const expected = await loadLineitemStart(server, wanted, rows);
    const extract = { url: server.url, format: 'parquet' } as const;

    const one = {
      ...querybasketExtract({ ...extract, name: 'SELECT 1', sql: 'SELECT 1 AS one', sums: ['one'] }),
      expected: { rows: '1', one: '1' },
    };
    const earlier = onBaseline(one, baseline);
    const selectOne = { work: 'SELECT 1 to Parquet', contender: one };

    const readBy = (strategy: string): Contender => {
      const [name, flags] = [`--strategy ${strategy}`, [...TWO_AT_ONCE, '--strategy', strategy]];
      const sql = 'SELECT * FROM lineitem_start';
      return { ...querybasketExtract({ ...extract, name, sql, sums, flags }), probe: countPages };
    };
    // `auto` may choose one stream, so `key` shows what splitting costs.
    const [auto, stream, key] = [readBy('auto'), readBy('stream'), readBy('key')];
    const splits = [auto, key].flatMap((contender) => {
      const work = `${rows.toLocaleString('en-GB')} rows to Parquet, ${contender.name}`;
      return [
        { work, contender, against: stream, maxRatio: 1 },
        { work, contender, ...PAGES },
      ];
    });
    return {
      contenders: [one, earlier, auto, stream, key],
      expected,
      targets: [{ ...selectOne, ...SECONDS }, { ...selectOne, against: earlier, maxRatio: 0.5 }, ...splits],
    };
  },
} satisfies Scenario;
