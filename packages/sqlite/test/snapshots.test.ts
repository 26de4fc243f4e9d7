import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { client, firstColumn, scratch } from './scratch.js';

const setup = (mode) => `PRAGMA journal_mode = ${mode}; CREATE TABLE t (n int); INSERT INTO t VALUES (0)`;
const BUMP = 'UPDATE t SET n = n + 1';

function positionElsewhere(filename) {
  const script = `
    const { default: dialect } = await import(process.argv[1]);
    const executor = await dialect.open(process.argv[2], { session: {} });
    process.stdout.write(await executor.snapshots.begin());`;
  const dialect = new URL('../dist/dialect.js', import.meta.url).href;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script, dialect, filename], { encoding: 'utf8' });
}

describe.each(['wal', 'delete'])('in %s mode', (mode) => {
  it('a position is the same in another process until something is committed', async () => {
    const { executor, direct, filename } = await scratch(setup(mode));
    const positions = new Set();
    for (let commit = 0; commit < 6; commit++) {
      if (commit === 3) direct.pragma('wal_checkpoint(RESTART)');
      direct.exec(BUMP);
      positions.add(await executor.snapshots.begin());
      await executor.snapshots.end();
    }
    expect(positions.size).toBe(6);
    expect(positionElsewhere(filename)).toBe([...positions].at(-1));
  });

  it('a snapshot holds against a writer in another process', async () => {
    const { executor, filename, open } = await scratch(setup(mode));
    await executor.snapshots.begin();
    const other = await open();
    await other.snapshots.begin();
    await other.close();
    const write = () => client(filename, `${BUMP}; PRAGMA wal_checkpoint(TRUNCATE);`);
    if (mode === 'wal') await write();
    else await expect(write()).rejects.toThrow(/locked/);
    expect(await firstColumn(executor, 'SELECT n FROM t')).toEqual([0n]);
    await executor.snapshots.end();
    await write();
    expect(await firstColumn(executor, 'SELECT n FROM t')).toEqual([mode === 'wal' ? 2n : 1n]);
  });
});

describe.each(['wal', 'delete'])('readers in %s mode', (mode) => {
  const together = (lead, readers) =>
    lead.snapshots.startTogether({
      start: (token) => Promise.all(readers.map(({ snapshots }) => snapshots.begin(token))),
    });

  it('that start together have the position that one reader has', async () => {
    const { executor, open, filename } = await scratch(setup(mode));
    const { position } = await together(executor, [await open(), await open()]);
    expect(position).toBe(positionElsewhere(filename));
  });

  it('are unaffected by a change to the schema', async () => {
    const { executor, direct } = await scratch(`${setup(mode)}; CREATE VIEW v AS SELECT n FROM t`);
    await executor.snapshots.begin();
    direct.pragma('busy_timeout = 0');
    const change = () => direct.exec('DROP VIEW v; ALTER TABLE t RENAME TO old; CREATE VIEW v AS SELECT 7');
    if (mode === 'wal') change();
    else expect(change).toThrow(/locked/);
    expect(await firstColumn(executor, 'SELECT * FROM v')).toEqual([0n]);
  });

  it('share nothing across a file that was renamed over the path', async () => {
    const { executor, direct, open, filename } = await scratch(setup(mode));
    direct.pragma('wal_checkpoint(TRUNCATE)');
    const early = await open();
    await client(`${filename}.new`, `${setup(mode)}; ${BUMP};`);
    renameSync(`${filename}.new`, filename);
    expect(await together(executor, [early, await open()])).toEqual({ advice: expect.stringContaining('replace') });
    expect(await early.snapshots.begin()).toBeUndefined();
  });
});

it('notices a write that got past a dropped lock', async () => {
  const { executor, filename } = await scratch(setup('delete'));
  utimesSync(filename, 0, 0);
  await executor.snapshots.begin();
  readFileSync(filename);
  await client(filename, `${BUMP};`);
  const reading = executor.stream('SELECT n FROM t', await executor.describe('SELECT n FROM t'), 10);
  await expect(reading.next().then(() => reading.next())).rejects.toMatchObject({ code: 'SNAPSHOT_LOST' });
});

it('a position outlasts the log that closing removes', async () => {
  const { executor, direct, filename } = await scratch(setup('wal'));
  await executor.close();
  direct.close();
  expect(positionElsewhere(filename)).toBe(positionElsewhere(filename));
});

describe('startTogether', () => {
  /** Tries to commit between the two readers' starts, that many times. */
  async function race(commits, mayLock) {
    const { executor, direct, open } = await scratch(setup('wal'));
    const readers = [await open(), await open()];
    await executor.snapshots.begin();
    const start = async (token) => {
      const first = await readers[0].snapshots.begin(token);
      try {
        if (commits-- > 0) direct.exec(BUMP);
      } catch (error) {
        expect(error.code).toBe('SQLITE_BUSY');
      }
      return [first, await readers[1].snapshots.begin(token)];
    };
    const { proof: how } = await executor.snapshots.startTogether({ start, mayLock });
    direct.exec(BUMP);
    const [first, second] = await Promise.all(readers.map((reader) => firstColumn(reader, 'SELECT n FROM t')));
    return { how, agree: first[0] === second[0] };
  }

  it('tries again until nothing commits', async () => {
    expect(await race(2, false)).toEqual({ how: expect.stringMatching(/nothing was committed/), agree: true });
  });

  it('claims nothing under a ceaseless writer, unless it may lock', async () => {
    expect(await race(Infinity, false)).toEqual({ how: undefined, agree: false });
    expect(await race(Infinity, true)).toEqual({ how: expect.stringMatching(/held up/), agree: true });
  });
});

it('a lock is waited for without stopping the thread, and is transient', async () => {
  const { executor, direct, open } = await scratch(setup('delete'), { timeout: 60_000 });
  const impatient = await open({ timeout: 0 });
  direct.exec(`BEGIN EXCLUSIVE; ${BUMP}`);
  const waiting = firstColumn(executor, 'SELECT n FROM t');
  await expect(impatient.snapshots.begin()).rejects.toMatchObject({ code: 'TIMEOUT', transient: true });
  direct.exec('COMMIT');
  expect(await waiting).toEqual([1n]);
});
