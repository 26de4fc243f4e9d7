import { hasCode, isTransient } from '@querybasket/core/internal';
import type { Server } from './server.js';

/** InnoDB shows a transaction that has written nothing by an address, or by a number from here up. */
const READ_ONLY_IDS = 2 ** 48;

/**
 * InnoDB's next transaction id, if no transaction has written and is yet to end. Every later change takes an id first,
 * so while the counter stands still nothing can become visible. A binary log position or a GTID set proves less: a
 * commit shows a little before or after they move, and some commits never reach them.
 *
 * The report quotes other people's statements. Their text can only make this give undefined.
 */
export function quietCounterIn(report: string): string | undefined {
  const counters = [...report.matchAll(/^Trx id counter (\d+)$/gm)];
  const whole = report.includes('END OF INNODB MONITOR OUTPUT') && !report.includes('... truncated...');
  const writing = [...report.matchAll(/^---TRANSACTION (\d+), (?!not started)/gm)].some(
    ([, id]) => Number(id) < READ_ONLY_IDS,
  );
  return counters.length === 1 && whole && !writing ? counters[0]![1] : undefined;
}

/** Tells instants apart on one connection. */
export class Positions {
  /** Null where this server or account can give no positions. */
  private life: string | null | undefined;

  constructor(private readonly server: Server) {}

  /** Undefined while something is being written. */
  async now(): Promise<string | undefined> {
    try {
      if (this.life === undefined) this.life = await this.lifeOfServer();
      if (this.life === null) return undefined;
      const [[, , report = ''] = []] = await this.server.channel.query('SHOW ENGINE INNODB STATUS');
      const counter = quietCounterIn(report);
      return counter && `${this.life}/${counter}`;
    } catch (error) {
      if (!hasCode(error, 'PERMISSION_DENIED', 'QUERY_FAILED') || isTransient(error)) throw error;
      this.life = null;
      return undefined;
    }
  }

  /** A restored copy hands out the same ids again. A replica on shared storage does not list its writer's work. */
  private async lifeOfServer(): Promise<string | null> {
    const { channel, flavour } = this.server;
    if ((await channel.query("SHOW GLOBAL VARIABLES LIKE 'aurora_version'")).length > 0) return null;
    const [[life = null] = []] = await channel.query<[string]>(`
      SELECT CONCAT_WS('/', ${flavour.serverName}, UNIX_TIMESTAMP() - VARIABLE_VALUE)
      FROM ${flavour.statusTable} WHERE VARIABLE_NAME = 'Uptime' AND @@innodb_read_only = 0`);
    return life;
  }
}
