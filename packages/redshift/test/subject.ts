import { randomBytes } from 'node:crypto';
import { standardSql, type Engine, type Kind, type Subject } from '@querybasket/conformance';
import { redshift } from '@querybasket/redshift';
import { connect, subject as postgres } from '../../postgres/test/subject.js';
import { parseConnection } from '../src/connection.js';
import dialect from '../dist/dialect.js';
import { startTap } from './tap.js';

const quoteText = (text: string) => standardSql.quoteText(text.replaceAll('\\', '\\\\'));
const SHARED_TYPES = /^(integer|bigint|numeric\(|double|real|char\(|date|timestamp|boolean)/;

const kinds: Kind[] = [
  ...postgres.vocabulary.kinds.filter(({ type }) => SHARED_TYPES.test(type)),
  {
    type: 'varchar(20)',
    family: 'text',
    edges: ['', "it's", 'back\\slash\\', 'a', 'A', 'b ', 'a\tb', '東京', '🧺', 'a,"b"\n'].map(quoteText),
    nth: (n) => `'${n % 2 ? 'k' : 'M'}${n}'`,
  },
];

const common = {
  narrowTypes: postgres.narrowTypes,
  vocabulary: {
    ...standardSql,
    kinds,
    quoteText,
    text: 'varchar(800)',
    index: undefined,
    unrepeatable: ['random()', 'CURRENT_TIMESTAMP'],
    analyse: (table) => `ANALYZE ${table}`,
    nullOrders: ['NULLS FIRST', 'NULLS LAST'],
  },
  lacks: {
    indexes: 'Redshift has no indexes, and does not enforce keys',
    physicalPages: 'Redshift has no row positions',
    sharedSnapshots: 'Redshift cannot share a snapshot',
    lists: 'Redshift has no arrays',
  },
} satisfies Partial<Subject>;

const reaching = (url: string) => ({
  database: (options) => redshift(url, options),
  dialect,
  connection: parseConnection(url),
});

/** PostgreSQL with Redshift's backslashes, behind a tap. */
export async function startStandIn(rewrite?: (chunk: Buffer) => Buffer) {
  const engine = await postgres.start();
  const { host, port, user, password = '', database } = engine.connection.driver;
  const admin = await engine.connect();
  for (const name of ['standard_conforming_strings', 'escape_string_warning']) {
    await admin.execute(`ALTER DATABASE "${database}" SET ${name} = off`);
  }
  await admin.close();
  const tap = await startTap(host, Number(port), rewrite);
  const sessions = engine.sessions!;
  return {
    ...engine,
    ...reaching(`redshift://${user}:${encodeURIComponent(password)}@127.0.0.1:${tap.port}/${database}?sslmode=disable`),
    sent: tap.statements,
    sessions: {
      ...sessions,
      // The server shows a FETCH, and not the query behind it.
      slowStatements: async () =>
        (await sessions.slowStatements()).map((sql) => (sql.startsWith('FETCH') ? tap.lastCursor : sql)),
    },
    stop: () => tap.stop().finally(() => engine.stop()),
  } satisfies Engine & { sent: Set<string> };
}

export function standInSubject(onStart: (sent: Set<string>) => void): Subject {
  return {
    ...common,
    name: 'Redshift dialect on PostgreSQL',
    unavailable: postgres.unavailable,
    async start() {
      const engine = await startStandIn();
      onStart(engine.sent);
      return engine;
    },
  };
}

const url = process.env.QUERYBASKET_TEST_REDSHIFT_URL;
const NEEDS_SUPERUSER = 'only a superuser can watch and end other sessions';

export const subject: Subject = {
  ...common,
  name: 'Redshift',
  unavailable: url ? undefined : 'QUERYBASKET_TEST_REDSHIFT_URL is not set',
  vocabulary: {
    ...common.vocabulary,
    kinds: kinds.map((kind) =>
      kind.type.startsWith('numeric') ? { ...kind, edges: kind.edges.filter((edge) => edge !== "'NaN'") } : kind,
    ),
  },
  lacks: {
    ...common.lacks,
    sessions: NEEDS_SUPERUSER,
    interrupts: NEEDS_SUPERUSER,
    client: 'RSQL is not assumed to be installed',
  },
  async start() {
    const name = `qb_${randomBytes(6).toString('hex')}`;
    const own = Object.assign(new URL(url!), { pathname: `/${name}` }).href;
    const read = (address: string) => connect(address.replace(/^redshift/, 'postgres'));
    const admin = await read(url!);
    await admin.execute(`CREATE DATABASE ${name}`);
    return {
      ...reaching(own),
      connect: () => read(own),
      isBusy: async () => (await admin.read(`SELECT 1 FROM svv_transactions WHERE txn_db = '${name}'`)).length > 0,
      stop: () => admin.execute(`DROP DATABASE ${name}`).finally(() => admin.close()),
    };
  },
};
