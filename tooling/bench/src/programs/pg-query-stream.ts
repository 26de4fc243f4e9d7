// Arguments: URL, query, columns to sum. Reads every row the usual way and prints only the totals.
import pg from 'pg';
import QueryStream from 'pg-query-stream';

const [url, sql = '', ...columns] = process.argv.slice(2);
/** The default of 100 rows a round trip would be an unfair opponent. */
const BATCH_ROWS = 10_000;

const client = new pg.Client(url);
await client.connect();
let rows = 0;
const sums = columns.map(() => 0n);
const stream = client.query(new QueryStream(sql, [], { batchSize: BATCH_ROWS }));
for await (const row of stream as AsyncIterable<Record<string, string | number>>) {
  rows++;
  for (let index = 0; index < columns.length; index++) {
    const value = row[columns[index]!]!;
    sums[index]! += BigInt(typeof value === 'string' ? value.replace('.', '') : value);
  }
}
await client.end();
const totals = Object.fromEntries(columns.map((column, index) => [column, String(sums[index])]));
console.log(JSON.stringify({ rows: String(rows), ...totals }));
