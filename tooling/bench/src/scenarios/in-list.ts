import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { psqlScriptCsv } from '../contenders/psql.js';
import { querybasketExtract } from '../contenders/querybasket.js';
import { PAGES } from '../formulas.js';
import { countPages } from '../probes.js';
import type { Contest, Scenario } from '../scenario.js';
import { LINEITEM_SUMS as sums, loadLineitem } from '../workloads/lineitem.js';
import { serverTotals } from '../workloads/postgres.js';

const WANTED_PAGES = 14;

export default {
  title: 'A pasted IN list of order keys, from PostgreSQL to CSV',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    await loadLineitem(server, rows);
    // Two of every five orders, which have four rows each. At full size that is 2 MB of SQL.
    const keys = Array.from({ length: Math.ceil(rows / 10) }, (_, index) => Math.floor(index * 2.5) + 1);
    const sql = `SELECT * FROM lineitem WHERE l_orderkey IN (${keys.join()})`;
    const expected = await serverTotals(server, `(${sql}) AS result`, sums);
    const directory = await servers.files();
    const [query, script] = [join(directory, 'in-list.sql'), join(directory, 'in-list.copy.sql')];
    await writeFile(query, sql);
    await writeFile(script, `COPY (${sql}) TO STDOUT (FORMAT csv, HEADER);`);

    const against = psqlScriptCsv(server, script, sums);
    const splitSize = String(Math.ceil(Number(expected.rows) / WANTED_PAGES));
    const ways = Object.entries({ 'default options': [], [`--split-size ${splitSize}`]: ['--split-size', splitSize] });
    const ours = ways.map(([way, flags]) => {
      const extract = { name: `querybasket, ${way}`, url: server.url, sql: `@${query}`, sums, flags };
      const contender = { ...querybasketExtract({ ...extract, format: 'csv' }), probe: countPages };
      return { work: `An IN list of ${keys.length.toLocaleString('en-GB')} keys to CSV, ${way}`, contender };
    });
    return {
      contenders: [against, ...ours.map(({ contender }) => contender)],
      expected,
      targets: ours.flatMap((way) => [
        { ...way, against, maxRatio: 3 },
        { ...way, maxMegabytes: 300 },
        { ...way, ...PAGES },
      ]),
    };
  },
} satisfies Scenario;
