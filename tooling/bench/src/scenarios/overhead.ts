import { BIN, querybasketExtract, TWO_AT_ONCE } from '../contenders/querybasket.js';
import type { Contender, Contest, Scenario, Target } from '../scenario.js';
import { loadLineitem } from '../workloads/lineitem.js';
import { serverTotals } from '../workloads/postgres.js';

const QUERIES = [
  {
    name: 'GROUP BY',
    work: 'A GROUP BY query',
    sql: 'SELECT l_suppkey, count(*) AS lines FROM lineitem GROUP BY l_suppkey',
    sums: ['l_suppkey', 'lines'],
  },
  {
    name: 'filter',
    work: 'A filter that an index answers in 100 rows',
    sql: 'SELECT * FROM lineitem WHERE l_orderkey BETWEEN 101 AND 125',
    sums: ['l_orderkey', 'l_extendedprice'],
  },
];

export default {
  title: 'What planning and starting cost',
  // Short runs are noisy.
  runs: 9,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    await loadLineitem(server, rows);
    const targets: (Target & { against: Contender })[] = [];
    for (const { name, work, sql, sums } of QUERIES) {
      const expected = await serverTotals(server, `(${sql}) AS result`, sums);
      const by = (strategy: string): Contender => {
        const flags = [...TWO_AT_ONCE, '--strategy', strategy];
        const extract = { name: `${name}, --strategy ${strategy}`, url: server.url, sql, sums, flags };
        return { ...querybasketExtract({ ...extract, format: 'arrow' }), expected };
      };
      targets.push({ work, contender: by('auto'), against: by('stream'), maxRatio: 1.1 });
    }
    targets.push({
      work: 'querybasket --help',
      contender: node('querybasket --help', [BIN, '--help'], 'Usage:'),
      against: node('an empty Node process', ['--eval', ''], ''),
      maxExtraMs: 150,
    });
    return { contenders: targets.flatMap(({ contender, against }) => [contender, against]), expected: {}, targets };
  },
} satisfies Scenario;

function node(name: string, args: string[], firstWord: string): Contender {
  return {
    name,
    command: () => [process.execPath, ...args],
    totals: (_output, stdout) => Promise.resolve({ firstWord: stdout.split(' ')[0]! }),
    expected: { firstWord },
  };
}
