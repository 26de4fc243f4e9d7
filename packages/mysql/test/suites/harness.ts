import {
  toRows,
  type Database,
  type DatabaseOptions,
  type Executor,
  type OpenOptions,
} from '@querybasket/core/dialect-kit';
import type { SqlServer } from '@querybasket/servers';
import { afterEach, beforeAll, expect } from 'vitest';
import { parseConnection } from '../../src/connect/connection.js';
import { connect, type Member } from '../family.js';
import { startRewriter } from './rewriter.js';

export type Context = ReturnType<typeof useServer>;

export const quietly = { onWarning: () => undefined };

/** `numbers` holds 0 to 99,999. Test/Fold goes back an hour at 2021-10-31T01:00:00Z. */
const SETUP = `
CREATE TABLE digits (d int); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE numbers (n int PRIMARY KEY);
INSERT INTO numbers SELECT a.d + b.d * 10 + c.d * 100 + d.d * 1000 + e.d * 10000
  FROM digits a, digits b, digits c, digits d, digits e ORDER BY 1;
ANALYZE TABLE numbers;
INSERT INTO mysql.time_zone VALUES (900, 'N');
INSERT INTO mysql.time_zone_name VALUES ('Test/Fold', 900);
INSERT INTO mysql.time_zone_transition_type VALUES (900, 0, 0, 0, 'W'), (900, 1, 3600, 1, 'S');
INSERT INTO mysql.time_zone_transition VALUES (900, 1616893200, 1), (900, 1635642000, 0);`;

/** A server for the enclosing suite, and connections that are closed after each test. */
export function useServer(member: Member) {
  const opened: { close(): Promise<void> }[] = [];
  const kept = <Thing extends { close(): Promise<void> }>(thing: Thing) => (opened.push(thing), thing);
  const context = {
    member,
    isMysql: member.name === 'mysql',
    server: undefined as unknown as SqlServer,
    sql: async (text: string) => (await context.server.sql(text)).replace(/\n$/, ''),
    until: (text: string, value: string) => expect.poll(() => context.sql(text), { timeout: 60_000 }).toBe(value),
    database: (options?: DatabaseOptions, url?: string) => kept(member.open(url ?? context.server.url, options)),
    with: (settings: Record<string, string>) => context.database({ session: { settings } }),
    open: async (given: Partial<OpenOptions> = {}, url?: string) =>
      kept(await member.dialect.open(parseConnection(url ?? context.server.url), { session: {}, ...given })),
    connect: async () => kept(await connect(context.server.url)),
    /** A URL whose connections have parts of their statements replaced, to play another server. */
    rewritten: async (replacements: Record<string, string>, url?: string) =>
      kept(await startRewriter(url ?? context.server.url, replacements)).url,
    /** The URL of a new account. */
    async account(user: string, privileges: string, limits = '') {
      await context.sql(`CREATE USER ${user} IDENTIFIED BY 'secret' ${limits}; GRANT ${privileges} TO ${user}`);
      return Object.assign(new URL(context.server.url), { username: user, password: 'secret' }).href;
    },
  };
  beforeAll(async () => {
    context.server = await member.start({ tls: true, settings: { max_allowed_packet: '64M' } });
    await context.server.sql(SETUP);
    return context.server.stop;
  });
  afterEach(() => Promise.all(opened.splice(0).map((thing) => thing.close())));
  return context;
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function values(db: Database, query: Parameters<Database['fetch']>[0]) {
  return (await db.fetch(query)).map((row) => Object.values(row));
}

export async function run(
  executor: Executor,
  sql: string,
  parameters: Parameters<Executor['statements']['run']>[1] = [],
) {
  const results = await collect(executor.statements.run(sql, parameters));
  return results.flatMap(({ columns, batch }) => toRows(columns, batch)).map((row) => Object.values(row));
}
