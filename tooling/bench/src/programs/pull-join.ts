// Arguments: the nodes' URLs. Pulls both tables into Node, joins and groups them there, and prints only the totals.
import pg from 'pg';
import QueryStream from 'pg-query-stream';

const BATCH_ROWS = 10_000;

const clients = process.argv.slice(2).map((url) => new pg.Client(url));
await Promise.all(clients.map((client) => client.connect()));

async function eachRow<Row>(sql: string, take: (row: Row) => void): Promise<void> {
  await Promise.all(
    clients.map(async (client) => {
      for await (const row of client.query(new QueryStream(sql, [], { batchSize: BATCH_ROWS }))) take(row as Row);
    }),
  );
}

const regions = new Map<number, number>();
await eachRow<{ route: number; region: number }>('SELECT route, region FROM routes', (row) =>
  regions.set(row.route, row.region),
);

const groups = new Map<number, { flights: number; delay: number; distance: number }>();
await eachRow<{ route: number; delay: number; distance: number }>(
  'SELECT route, delay, distance FROM flights',
  (row) => {
    const region = regions.get(row.route);
    if (region === undefined) return;
    if (!groups.has(region)) groups.set(region, { flights: 0, delay: 0, distance: 0 });
    const group = groups.get(region)!;
    group.flights++;
    group.delay += row.delay;
    group.distance += row.distance;
  },
);

const sums = (['flights', 'delay', 'distance'] as const).map((name) => [
  name,
  String([...groups.values()].reduce((sum, group) => sum + group[name], 0)),
]);
console.log(JSON.stringify({ rows: String(groups.size), ...Object.fromEntries(sums) }));
await Promise.all(clients.map((client) => client.end()));
