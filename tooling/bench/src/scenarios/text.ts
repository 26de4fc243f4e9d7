import { psqlCsv } from '../contenders/psql.js';
import { onBaseline, querybasketExtract } from '../contenders/querybasket.js';
import { SECONDS } from '../formulas.js';
import type { Contest, Scenario } from '../scenario.js';
import { ALL_LINEITEM, loadLineitem } from '../workloads/lineitem.js';

export default {
  title: 'PostgreSQL to CSV and JSONL',
  throughput: true,
  async prepare({ rows, servers, baseline }): Promise<Contest> {
    const server = await servers.postgres();
    const expected = await loadLineitem(server, rows);
    const extract = { ...ALL_LINEITEM, url: server.url };
    const csv = querybasketExtract({ ...extract, name: 'querybasket, CSV', format: 'csv' });
    const psql = psqlCsv(server, extract.sql, extract.sums);
    const jsonl = querybasketExtract({ ...extract, name: 'querybasket, JSONL', format: 'jsonl' });
    const earlier = onBaseline(jsonl, baseline);
    const toJsonl = { work: 'PostgreSQL to JSONL', contender: jsonl };
    return {
      contenders: [csv, psql, jsonl, earlier],
      expected,
      targets: [
        { work: 'PostgreSQL to CSV', contender: csv, against: psql, maxRatio: 1 },
        { ...toJsonl, ...SECONDS },
        { ...toJsonl, against: earlier, maxRatio: 0.8 },
      ],
    };
  },
} satisfies Scenario;
