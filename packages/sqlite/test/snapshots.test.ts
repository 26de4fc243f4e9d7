import { execFileSync } from 'node:child_process';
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
    const start = async () => {
      const first = await readers[0].snapshots.begin();
      try {
        if (commits-- > 0) direct.exec(BUMP);
      } catch (error) {
        expect(error.code).toBe('SQLITE_BUSY');
      }
      return [first, await readers[1].snapshots.begin()];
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
