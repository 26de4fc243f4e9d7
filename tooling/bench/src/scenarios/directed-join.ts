import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createCluster, type ClusterOptions } from '@querybasket/join';
import { postgres } from '@querybasket/postgres';
import { BIN } from '../contenders/querybasket.js';
import { MAX_MEGABYTES, type Contender, type Contest, type Scenario, type Totals } from '../scenario.js';
import { csvTotals } from '../totals/csv.js';
import { loadFlights } from '../workloads/flights.js';

const ROUTES = 100_000;
const REGIONS = 50;
const NODES = ['n1', 'n2', 'n3'];
const tables = { flights: { nodes: NODES, key: ['route'] }, routes: { nodes: NODES, key: ['id'] } };

/** The flights are real. Their route numbers are made up, as the data has no key with 100,000 values. */
const SOURCES = {
  flights: `SELECT *, (row_number() OVER () % ${ROUTES})::int AS route FROM flights`,
  routes: `SELECT n + 1 AS id, n AS route, n % ${REGIONS} AS region FROM generate_series(0, ${ROUTES - 1}) n`,
};

const sql = `SELECT region, count(*) AS flights, sum(delay) AS delay, sum(distance) AS distance
  FROM flights f JOIN routes r ON f.route = r.route GROUP BY region`;

export default {
  title: 'Flights on three PostgreSQL nodes joined to 100,000 routes, and totalled by region',
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const { rows: flights, ...sums } = await loadFlights(server, rows);
    const urls: Record<string, string> = {};
    for (const node of NODES) {
      await server.sql(`DROP DATABASE IF EXISTS join_${node};\nCREATE DATABASE join_${node}`);
      urls[node] = Object.assign(new URL(server.url), { pathname: `/join_${node}` }).href;
    }
    await spread(server.url, urls);
    const file = join(await servers.files(), 'join-cluster.json');
    await writeFile(file, JSON.stringify({ version: 1, nodes: urls, tables }));

    const querybasket: Contender = {
      name: 'querybasket join',
      command: (output) => [process.execPath, BIN, 'join', sql, '--cluster', file, '--to', join(output, 'all.csv')],
      totals: (output) => csvTotals(output, ['flights', 'delay', 'distance']),
    };
    const pulled: Contender = {
      name: 'both sides pulled into Node',
      command: () => [
        process.execPath,
        fileURLToPath(new URL('../programs/pull-join.js', import.meta.url)),
        ...Object.values(urls),
      ],
      totals: (_output, stdout) => Promise.resolve(JSON.parse(stdout) as Totals),
    };
    return {
      contenders: [querybasket, pulled],
      expected: { rows: String(Math.min(REGIONS, Number(flights))), flights: flights!, ...sums },
      targets: [
        { contender: querybasket, against: pulled, minSpeedup: 3 },
        { contender: querybasket, maxMegabytes: MAX_MEGABYTES },
      ],
    };
  },
} satisfies Scenario;

/** Loads the nodes, and checks that the join would leave the flights where they are. */
async function spread(sourceUrl: string, urls: Record<string, string>): Promise<void> {
  const source = postgres(sourceUrl);
  const nodes: ClusterOptions['nodes'] = Object.fromEntries(NODES.map((node) => [node, postgres(urls[node]!)]));
  try {
    const cluster = createCluster({ nodes, tables });
    for (const [table, query] of Object.entries(SOURCES)) await cluster.distribute(source, query, { table });
    const moved = new Set<string>();
    const result = cluster.read(sql, { onMovement: ({ what }) => moved.add(what) });
    while (!(await result.next()).done);
    const [{ strategy } = {}] = (await cluster.explain(sql)).joins;
    console.error(`  the join is ${strategy}, and moves: ${[...moved].join(', ')}`);
    // At a trial size the flights are the smaller table.
    const [counted] = await source.fetch('SELECT count(*) AS flights FROM flights');
    if (Number(counted!.flights) > 2 * ROUTES && (strategy !== 'directed' || moved.has('flights f'))) {
      throw new Error('The join is not directed at the flights.');
    }
  } finally {
    await Promise.all([source, ...Object.values(nodes)].map((database) => database.close()));
  }
}
