import { missing } from '@querybasket/servers';
import { expect, it, onTestFinished } from 'vitest';
import type { Member } from '../family.js';

const IDS = Array.from({ length: 900 }, (_, at) => at + 1);

/** With a server of its own, so that the other suites need not wait for it. */
export async function describeRestart(member: Member): Promise<void> {
  it.skipIf(await missing(member.name, { local: true }))(
    `a restart of ${member.name} ends a snapshot with an error, and pages of their own instants go on`,
    { timeout: 600_000 },
    async () => {
      const server = await member.start({ local: true });
      onTestFinished(server.stop);
      await server.sql(`CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (${IDS.join('), (')})`);
      const db = member.open(server.url);
      onTestFinished(() => db.close());
      const basket = await db.split('SELECT id FROM t', { splitSize: 100 });

      /** The fourth page restarts the server, and no later page reads before that. */
      function readAcrossRestart(consistency: 'snapshot' | 'page') {
        let restarted: Promise<void> | undefined;
        return db
          .map(
            basket,
            async (page) => {
              if (page.index >= 3) await (restarted ??= server.restart());
              const ids = [];
              for await (const { id } of page.rows()) ids.push(id);
              return ids;
            },
            { consistency, concurrency: 2 },
          )
          .finally(() => restarted);
      }

      await expect(readAcrossRestart('snapshot')).rejects.toMatchObject({ code: 'SNAPSHOT_LOST' });
      expect((await readAcrossRestart('page')).flat()).toEqual(IDS);
      const others = `SELECT count(*) FROM information_schema.PROCESSLIST WHERE USER = '${server.user}' AND ID <> CONNECTION_ID()`;
      await expect.poll(() => server.sql(others), { timeout: 60_000 }).toBe('0\n');
    },
  );
}
