// Arguments: URL, query, columns to sum.
import { postgres } from '@querybasket/postgres';
import { rowTotals } from '../totals/rows.js';

const [url = '', sql = '', ...columns] = process.argv.slice(2);

const db = postgres(url);
console.log(JSON.stringify(await rowTotals(db.rows(sql, { concurrency: 2 }), columns)));
await db.close();
