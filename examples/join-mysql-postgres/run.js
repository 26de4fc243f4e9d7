// Joins orders in MySQL to customers in PostgreSQL: node run.js MYSQL_URL POSTGRES_URL
import { createCluster } from '@querybasket/join';
import { mysql } from '@querybasket/mysql';
import { postgres } from '@querybasket/postgres';

const [shop, crm] = [mysql(process.argv[2]), postgres(process.argv[3])];
const cluster = createCluster({
  nodes: { shop, crm },
  tables: { orders: { nodes: ['shop'] }, customers: { nodes: ['crm'] } },
  readOnly: ['shop'],
});

const sql = `
  SELECT c.name, count(o.id) AS orders, sum(o.total) AS spent
  FROM customers c LEFT JOIN orders o ON o.customer_id = c.id
  GROUP BY c.name ORDER BY c.name`;

const onMovement = ({ what, from, to, rows }) => console.error(`${what}: ${rows} rows from ${from} to ${to}`);
for await (const { name, orders, spent } of cluster.rows(sql, { onMovement }))
  console.log(`${name}: ${orders}, ${spent}`);
await Promise.all([shop.close(), crm.close()]);
