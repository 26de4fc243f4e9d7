import { QueryBasketError, type Snapshots } from '@querybasket/core/internal';
import { isRefusal } from './errors.js';
import { PLAIN_CALL } from './link.js';
import type { Reading } from './results.js';
import { identityOf } from './server.js';

const TOKEN = /^(\d+) (.+)$/;
const ENABLE = 'BEGIN DBMS_FLASHBACK.ENABLE_AT_SYSTEM_CHANGE_NUMBER(TO_NUMBER(:scn)); END;';
const DISABLE = 'BEGIN DBMS_FLASHBACK.DISABLE; END;';
const PRESENT_SCN = 'SELECT TO_CHAR(DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER) FROM dual';

/**
 * An instant is a system change number. Flashback mode puts a whole session at one, views and functions included, and
 * the number can be joined for as long as the server keeps its undo. Tables need no guard: reading one that has been
 * truncated or altered since is an error.
 */
export function snapshotsOf({ link, server }: Reading): Snapshots {
  let token: string | undefined;

  async function start(): Promise<void> {
    try {
      const scn = (await link.query(PRESENT_SCN))[0]![0]!;
      const name = await identityOf(link, server);
      await link.query(ENABLE, { scn });
      token = `${scn} ${name}`;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // Without the privilege, one connection can still keep an instant of its own.
      await link.query('SET TRANSACTION READ ONLY');
    }
  }

  async function join(given: string): Promise<void> {
    const [, scn, name] = TOKEN.exec(given) ?? [];
    // Every database counts its own changes, so a number means nothing on another.
    if (scn === undefined || name !== (await identityOf(link, server))) throw lost('it is not of this database');
    await link.query(ENABLE, { scn }).catch((error: unknown) => {
      throw isRefusal(error) ? lost('this user may not execute DBMS_FLASHBACK', error) : error;
    });
    token = given;
  }

  async function end(): Promise<void> {
    if (link.holding !== 'snapshot') return;
    const inFlashback = token !== undefined;
    link.holding = token = undefined;
    await link.tidy((driver) => (inFlashback ? driver.execute(DISABLE, [], PLAIN_CALL) : driver.rollback()));
  }

  return {
    perStatement: true,
    async begin(given?: string): Promise<string | undefined> {
      if (server.user === 'SYS') {
        throw new QueryBasketError('SNAPSHOT_UNAVAILABLE', 'Oracle keeps no snapshot for the user SYS.', {
          remedy: 'Connect as another user.',
        });
      }
      await end();
      // Neither kind can begin in a transaction, and a query over a database link opens one.
      if (!link.holding) await link.call((driver) => driver.rollback());
      await (given === undefined ? start() : join(given));
      link.holding = 'snapshot';
      return token;
    },
    end,
    export: () => Promise.resolve(token),
  };
}

function lost(why: string, cause?: unknown): QueryBasketError {
  return new QueryBasketError('SNAPSHOT_LOST', `The snapshot cannot be joined: ${why}.`, {
    remedy: 'Start over, on one database and as one user.',
    cause,
  });
}
