import { hasCode, isTransient, QueryBasketError, type Snapshots } from '@querybasket/core/internal';
import type { Channel } from './channel.js';
import { sqlStateOf } from './errors.js';
import { guardTables } from './guard.js';
import type { TextRow } from './messages.js';
import type { Server } from './server.js';

const MODE = 'ISOLATION LEVEL REPEATABLE READ';
const TOKEN = /^([0-9A-F]+(?:-[0-9A-F]+){1,2}) (.+)$/;
/** No such snapshot, its exporter has gone, or it belongs to another database. */
const CANNOT_JOIN = ['22023', '42704', '55000', '0A000'];

/**
 * An instant is the set of finished transactions, in one life of one server: a restored copy hands out the same
 * transaction ids again, and a crash, which resets the statistics, empties unlogged tables. A standby does not list
 * the transactions in progress, so there the set is known only when none is.
 */
function instantSql({ showsSystemIdentifier }: Server): string {
  return `
    SELECT pg_catalog.concat_ws('/',
        ${showsSystemIdentifier ? '(pg_catalog.pg_control_system()).system_identifier' : 'NULL'},
        (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()),
        extract(epoch FROM pg_catalog.pg_postmaster_start_time()), s),
      CASE WHEN NOT pg_catalog.pg_is_in_recovery() OR pg_catalog.pg_snapshot_xmin(s) = pg_catalog.pg_snapshot_xmax(s)
        THEN pg_catalog.concat(extract(epoch FROM pg_catalog.pg_stat_get_bgwriter_stat_reset_time())) END`;
}

export function snapshotsOf(channel: Channel, server: Server): Snapshots {
  let token: string | undefined;
  const begin = async (first: string[], exporting: boolean): Promise<TextRow> => {
    const sql = `${instantSql(server)}${exporting ? ', pg_catalog.pg_export_snapshot()' : ''}`;
    return (await channel.begin(MODE, first, `${sql} FROM pg_catalog.pg_current_snapshot() s`))[0]!;
  };

  /** A savepoint cannot export, so a refusal is found here, while beginning again costs nothing. */
  async function start(): Promise<TextRow> {
    try {
      const row = await begin([], true);
      token = `${row[2]} ${row[0]}`;
      return row;
    } catch (error) {
      if (isTransient(error) || !hasCode(error, 'QUERY_FAILED', 'PERMISSION_DENIED')) throw error;
      return begin([], false);
    }
  }

  async function join(given: string): Promise<TextRow> {
    const [, id, instant] = TOKEN.exec(given) ?? [];
    if (id === undefined) throw lost('its token is not one that PostgreSQL gave');
    const row = await begin([`SET TRANSACTION SNAPSHOT '${id}'`], false).catch((error: unknown) => {
      throw CANNOT_JOIN.includes(sqlStateOf(error) ?? '')
        ? lost('its holder has gone, or is on another server', error)
        : error;
    });
    if (row[0] !== instant) {
      await channel.end('ROLLBACK');
      throw lost('its id now names another snapshot');
    }
    token = given;
    return row;
  }

  async function end(): Promise<void> {
    token = undefined;
    if (channel.usable()) await channel.end('COMMIT');
  }

  return {
    perStatement: true,
    async begin(given?: string): Promise<string | undefined> {
      if (server.splitRefusal) {
        throw new QueryBasketError('SNAPSHOT_UNAVAILABLE', `No snapshot is taken, because ${server.splitRefusal}.`, {
          remedy: 'Read each query by itself, in one stream.',
        });
      }
      await end();
      const [instant, life] = await (given === undefined ? start() : join(given));
      return life === null ? undefined : `${instant}/${life}`;
    },
    end,
    export: () => Promise.resolve(token),
    guard: (sql) => guardTables(channel, sql),
  };
}

function lost(why: string, cause?: unknown): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_LOST', `The snapshot cannot be joined: ${why}.`, {
    remedy: 'Start again. Behind a reader endpoint or a load balancer, connect to one server.',
    cause,
  });
}
