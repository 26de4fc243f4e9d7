// Arguments: URL, query, columns to sum. Reads every row the usual way and prints only the totals.
import mysql from 'mysql2';
import { rowTotals } from '../totals/rows.js';

const [uri, sql = '', ...columns] = process.argv.slice(2);
/** The default of 16 rows between pauses would be an unfair opponent. */
const BUFFERED_ROWS = 10_000;

const client = mysql.createConnection({ uri, allowPublicKeyRetrieval: true });
const stream = client.query(sql).stream({ highWaterMark: BUFFERED_ROWS });
console.log(JSON.stringify(await rowTotals(stream, columns)));
client.end();
