// Arguments: `querybasket` or `loop`, URL, number of inputs. Looks up that many distinct accounts and prints the totals.
const [way, url = '', wanted] = process.argv.slice(2);
const count = Number(wanted);
/** A prime, so that the ids are all different and in no order. */
const STRIDE = 7_919_117;

function* inputs(): Generator<{ id: number }> {
  for (let at = 0; at < count; at++) yield { id: ((at * STRIDE) % count) + 1 };
}

const sqlWith = (parameter: string): string => `SELECT name, balance FROM accounts WHERE id = ${parameter}`;
let rows = 0;
let balance = 0;
function add(row: Record<string, unknown>): void {
  rows++;
  balance += row.balance as number;
}

if (way === 'loop') {
  const client = new (await import('pg')).default.Client(url);
  await client.connect();
  const text = sqlWith('$1');
  for (const input of inputs()) {
    const found = await client.query<Record<string, unknown>>({ name: 'account', text, values: [input.id] });
    for (const row of found.rows) add({ ...input, ...row });
  }
  await client.end();
} else {
  const [{ lookup }, { postgres }] = await Promise.all([
    import('@querybasket/lookup'),
    import('@querybasket/postgres'),
  ]);
  const database = postgres(url);
  for await (const row of lookup(database, sqlWith('{id}'), inputs())) add(row);
  await database.close();
}
console.log(JSON.stringify({ rows: String(rows), balance: String(balance) }));
