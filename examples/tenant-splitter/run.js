import { sqlite } from '@querybasket/sqlite';
import { byTenant } from './plugin.js';

const db = sqlite(process.argv[2]);
const totals = await db.map(
  'SELECT tenant, cents FROM invoices',
  async (page) => {
    const total = { tenant: null, cents: 0n };
    for await (const { tenant, cents } of page.rows()) Object.assign(total, { tenant, cents: total.cents + cents });
    return total;
  },
  { strategy: byTenant },
);
for (const { tenant, cents } of totals) console.log(`${tenant ?? '(none)'}: ${cents}`);
await db.close();
