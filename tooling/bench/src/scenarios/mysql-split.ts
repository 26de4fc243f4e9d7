import type { SqlServer } from '@querybasket/servers';
import { BIN, onBaseline } from '../contenders/querybasket.js';
import { SECONDS, TIME_RATIO } from '../formulas.js';
import type { Contender, Contest, Scenario, Totals } from '../scenario.js';
import { ALL_LINEITEM } from '../workloads/lineitem.js';
import { serveLineitem } from '../workloads/mysql.js';

/** At full size, this makes the split size the default one. */
const PAGES = 30;

export default {
  title: `An exact split of lineitem on MySQL into ${PAGES} pages`,
  async prepare(setup): Promise<Contest> {
    const { server } = await serveLineitem('mysql', setup);
    const size = Math.ceil(setup.rows / PAGES);
    const contender: Contender = {
      name: 'querybasket split',
      command: () => [process.execPath, BIN, 'split', server.url, ALL_LINEITEM.sql, '--split-size', String(size)],
      totals: (_output, stdout) => countEachPage(server, stdout),
    };
    const against = onBaseline(contender, setup.baseline);
    const sizes = Array.from({ length: Math.ceil(setup.rows / size) }, (_, page) =>
      Math.min(size, setup.rows - page * size),
    );
    return {
      contenders: [contender, against],
      expected: { sizes: sizes.join() },
      targets: [
        { contender, ...SECONDS },
        { contender, against, ...TIME_RATIO },
      ],
    };
  },
} satisfies Scenario;

async function countEachPage(server: SqlServer, printed: string): Promise<Totals> {
  const pages = printed.split(';\n').filter(Boolean);
  const counts = await server.sql(pages.map((page) => `SELECT count(*) FROM (${page}) AS page;`).join('\n'));
  return { sizes: counts.trim().split('\n').join() };
}
