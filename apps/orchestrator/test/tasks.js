import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Gives a page's ids. Notes each start in `log`, fails while `poison` exists, and from page `from` waits for `gate`. */
export default async function ids(page, { args = {}, signal }) {
  const { log, poison, gate, from = 0 } = args;
  if (log) appendFileSync(log, `${page.index} ${process.pid}\n`);
  const found = [];
  for await (const { id } of page.rows()) found.push(id);
  if (page.index < from) return found;
  if (poison && existsSync(poison)) throw new Error('poisoned');
  while (gate && !existsSync(gate)) await sleep(20, undefined, { signal });
  return found;
}
