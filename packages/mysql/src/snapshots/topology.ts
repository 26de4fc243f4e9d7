import type { Server } from '../connect/server.js';

/** Who else may commit to this server's tables, which decides what can prove a shared snapshot. */
export type Topology =
  /** One server, or a replica whose applier is a session like any other. That includes Group Replication. */
  | 'plain'
  /** Galera. Its appliers override table locks and do not show as running, but a global read lock pauses them. */
  | 'galera'
  /**
   * The writer of Aurora or PolarDB. Locks work, but its InnoDB is a closed fork, so its status report is not trusted.
   */
  | 'cloudWriter'
  /** It reads another server's storage. The writer obeys none of its locks, and shows in none of its reports. */
  | 'storageReader'
  /** Vitess or TiDB, where locks and reports concern one node of many, or are accepted and ignored. */
  | 'distributed';

const VARIABLES = `SHOW GLOBAL VARIABLES WHERE Variable_name LIKE 'polar%'
  OR Variable_name IN ('aurora_version', 'innodb_read_only', 'read_only', 'wsrep_on')`;

export async function findTopology({ channel, version }: Server): Promise<Topology> {
  if (/vitess|planetscale|tidb/i.test(version)) return 'distributed';
  const variables = new Map(await channel.query<[string, string]>(VARIABLES));
  const isOn = (name: string): boolean => variables.get(name) === 'ON';
  const cloud = [...variables.keys()].some((name) => /^(aurora|polar)/.test(name));
  if (isOn('innodb_read_only') || (cloud && isOn('read_only'))) return 'storageReader';
  if (cloud) return 'cloudWriter';
  return isOn('wsrep_on') ? 'galera' : 'plain';
}

export function isVitess({ version }: Server): boolean {
  return /vitess|planetscale/i.test(version);
}

/** Each shard of a Vitess keyspace begins a snapshot of its own, when a statement first reaches it. */
export async function hasShards(server: Server): Promise<boolean> {
  if (!isVitess(server)) return false;
  const shards = await server.channel.query('SHOW VITESS_SHARDS');
  return shards.some(([shard]) => !/\/[0-]$/.test(shard!));
}
