import { expect, it } from 'vitest';
import type { Harness } from '../harness.js';

export function describeClaims(harness: Harness): void {
  // Each of these changes how every query is planned or read, so none may go untested.
  it('claims exactly the capabilities that its executor has', async () => {
    const { dialect, connection } = harness.engine;
    const executor = await dialect.open(connection, { session: {} });
    const capabilities = ['catalog', 'snapshots', 'statements'] as const;
    const found = capabilities.filter((name) => executor[name] !== undefined);
    await executor.close();
    expect(found).toEqual(capabilities.filter((name) => harness.has(name)));
  });

  if (harness.has('snapshots')) return;
  it('refuses what needs a snapshot', async () => {
    const db = harness.database();
    const basket = await db.split('SELECT id FROM items', { splitSize: 7, key: harness.name('id') });
    await expect(db.rows(basket).next()).rejects.toMatchObject({ code: 'SNAPSHOT_UNAVAILABLE' });
    await expect(db.withSnapshot(async () => {})).rejects.toMatchObject({ code: 'SNAPSHOT_UNAVAILABLE' });
  });
}
