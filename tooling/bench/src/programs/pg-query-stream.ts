// Arguments: URL, query, columns to sum. Reads every row the usual way and prints only the totals.
import pg from 'pg';
import QueryStream from 'pg-query-stream';
import { rowTotals } from '../totals/rows.js';

const [url, sql = '', ...columns] = process.argv.slice(2);
/** The default of 100 rows a round trip would be an unfair opponent. */
const BATCH_ROWS = 10_000;

const client = new pg.Client(url);
await client.connect();
const stream = client.query(new QueryStream(sql, [], { batchSize: BATCH_ROWS }));
console.log(JSON.stringify(await rowTotals(stream, columns)));
await client.end();
