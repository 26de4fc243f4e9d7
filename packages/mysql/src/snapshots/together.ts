import { randomUUID } from 'node:crypto';
import { hasCode, unlessRefused, type StartOutcome, type StartTogether } from '@querybasket/core/dialect-kit';
import { markCatalog, type CatalogMark } from './catalog-changes.js';
import { nothingCommitted, type CommitWatch } from './commits.js';
import { findDependencies, lockingExpression, type Dependencies } from './dependencies.js';
import { assertInSnapshots, listLabels } from './guard.js';
import { startUnderLock } from './locks.js';
import { findViewLimit } from './report.js';
import type { Server } from '../connect/server.js';
import { quoteText } from '../sql/syntax.js';
import type { Topology } from './topology.js';

const TOKEN_PREFIX = 'together:';
/** Attempts stop at whichever limit comes first. Each costs the server about a millisecond. */
const MAX_ATTEMPTS = 100;
const TIME_LIMIT_MS = 500;

/** What the leading connection has found out, so that a reader can begin in two statements. */
export interface Invitation {
  /** A user lock that the leading connection holds. Only a connection to the same server can see it. */
  witness: string;
  mentions: string[];
  /** The labels of the objects that the leading connection keeps locked while the readers begin. */
  locked: string[];
  mark: CatalogMark;
}

/** Begins the readers. Gives the connection id of each, or undefined for one that cannot take part. */
type Start = () => Promise<(string | undefined)[]>;

export function parseInvitation(token: string): Invitation | undefined {
  return token.startsWith(TOKEN_PREFIX) ? (JSON.parse(token.slice(TOKEN_PREFIX.length)) as Invitation) : undefined;
}

/**
 * Locks the invitation's objects in the present transaction. Gives the connection's id, or undefined if the transaction
 * is on another server, or if an ALTER TABLE is queued behind the leading connection, where others would queue in turn.
 */
export async function accept({ channel }: Server, { witness, mentions }: Invitation): Promise<string | undefined> {
  try {
    const [[id, holder] = []] = await channel.query<[string, string | null]>(`
      /*M! SET STATEMENT lock_wait_timeout = 1 FOR */ SELECT /*+ SET_VAR(lock_wait_timeout = 1) */
      CONNECTION_ID(), IS_USED_LOCK(${quoteText(witness)}), ${lockingExpression(mentions)}`);
    return holder === null ? undefined : id;
  } catch (error) {
    if (hasCode(error, 'TIMEOUT')) return undefined;
    throw error;
  }
}

export async function startTogether(server: Server, watch: CommitWatch, request: StartTogether): Promise<StartOutcome> {
  const { channel } = server;
  const topology = await watch.topology();
  const refusal = REFUSALS[topology];
  if (refusal) return { advice: refusal };
  if (!request.mayLock && !(await watch.observe())) return { advice: advise(watch, topology, false) };

  const needed = await findDependencies(server, request.queries ?? []);
  assertInSnapshots(needed);
  const witness = `querybasket ${randomUUID()}`;
  if (!(await unlessRefused(channel.query(`DO GET_LOCK(${quoteText(witness)}, 0)`)))) {
    return { advice: 'To read on several connections, use a server that allows GET_LOCK().' };
  }
  try {
    const invitation = {
      witness,
      mentions: needed.mentions,
      locked: listLabels(needed),
      mark: await markCatalog(server),
    };
    /** The readers that took part in the last start. */
    let present: number[] = [];
    let absent = 0;
    const start: Start = async () => {
      const ids = await request.start(TOKEN_PREFIX + JSON.stringify(invitation));
      present = ids.flatMap((id, at) => (id === undefined ? [] : [at]));
      absent = ids.length - present.length;
      return ids;
    };
    const proved =
      (await startWithoutLock(server, watch, invitation, start)) ??
      (request.mayLock ? await startLocked(server, topology, needed, start) : undefined);
    const readers = proved?.readers ?? present;
    if (!proved || readers.length < 2) return { advice: absent > 0 ? APART : advise(watch, topology, request.mayLock) };
    await request.keep(readers);
    return { proof: proved.proof, position: await watch.position(proved.name) };
  } finally {
    await channel.restore(`DO RELEASE_LOCK(${quoteText(witness)})`);
  }
}

interface Proved {
  proof: string;
  /** By default, all that took part. */
  readers?: number[];
  name?: string;
}

async function startLocked(
  server: Server,
  topology: Topology,
  needed: Dependencies,
  start: Start,
): Promise<Proved | undefined> {
  const proof = await startUnderLock(server, topology === 'galera' ? undefined : needed, start);
  return proof === undefined ? undefined : { proof };
}

async function startWithoutLock(
  server: Server,
  watch: CommitWatch,
  invitation: Invitation,
  start: Start,
): Promise<Proved | undefined> {
  // The transaction holds the metadata locks, and keeps a proxy from sending the observations to another server.
  await server.channel.query('START TRANSACTION');
  try {
    if ((await accept(server, invitation)) === undefined) return undefined;
    const began = performance.now();
    let before = await watch.observe();
    for (let attempt = 0; before; attempt++) {
      const spent = Math.max(attempt / MAX_ATTEMPTS, attempt && (performance.now() - began) / TIME_LIMIT_MS);
      const worthStarting = before.settled || (before.report !== undefined && server.flavour.printsReadViews);
      const ids = worthStarting ? await start() : [];
      const after = await watch.observe();
      if (worthStarting && nothingCommitted(before, after)) {
        return { proof: 'nothing was committed while they began', name: before.name };
      }
      const present = ids.filter((id) => id !== undefined).length;
      if (worthStarting && present < 2) return undefined;
      // An earlier attempt cannot be restored, so fewer readers are accepted as time runs out.
      const enough = Math.max(2, Math.ceil(present * Math.min(1, 1.5 - 1.5 * spent)));
      const group = findLargestGroup(after?.report ?? '', ids);
      if (group && group.readers.length >= enough)
        return { proof: 'InnoDB shows the same read view for each', ...group };
      if (spent >= 1) return undefined;
      before = after;
    }
    return undefined;
  } finally {
    await server.channel.restore('ROLLBACK');
  }
}

function findLargestGroup(
  report: string,
  ids: readonly (string | undefined)[],
): { name: string; readers: number[] } | undefined {
  const limits = ids.map((id) => id && findViewLimit(report, id));
  const groups = [...new Set(limits)]
    .filter((limit) => limit !== undefined)
    .map((name) => ({ name, readers: limits.flatMap((limit, at) => (limit === name ? [at] : [])) }));
  return groups.sort((one, other) => other.readers.length - one.readers.length)[0];
}

const REFUSALS: Partial<Record<Topology, string>> = {
  storageReader:
    "To read on several connections, connect to the writer instance and use consistency: 'snapshot', because no lock on this reader instance holds off the writer.",
  distributed:
    "Connections to a Vitess or TiDB cluster cannot share a snapshot, so only consistency: 'page' reads on several.",
};

const APART =
  'To read on several connections, connect to one server rather than a load balancer, at a time when no ALTER TABLE is waiting.';

function advise(watch: CommitWatch, topology: Topology, triedLocks: boolean): string {
  const grants = topology === 'galera' ? 'RELOAD' : 'RELOAD or LOCK TABLES';
  if (triedLocks) {
    return `To read on several connections, the account needs ${grants}, and no long statement or write transaction may be in the way of the lock.`;
  }
  const byLock = `use consistency: 'snapshot', which holds up writers briefly and needs ${grants}`;
  return watch.lacksProcess
    ? `To read on several connections, grant PROCESS, which is enough unless writes never pause, or ${byLock}.`
    : `To read on several connections${topology === 'cloudWriter' ? '' : ' while the server is this busy'}, ${byLock}.`;
}
