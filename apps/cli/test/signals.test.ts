import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';

/** Work that ignores its signal, as a thread stuck in a driver does. */
async function stuckAfterOneSignal() {
  const script = `
    import { catchSignals } from '${new URL('../dist/signals.js', import.meta.url)}';
    catchSignals();
    setInterval(() => {}, 1000);
    console.log('ready');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = once(child, 'exit');
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(String(await once(child.stderr, 'data'))).toContain('Stopping');
  return { child, ended };
}

test('a second signal ends the process', async () => {
  const { child, ended } = await stuckAfterOneSignal();
  const again = setInterval(() => child.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(again));
  expect(await ended).toEqual([null, 'SIGINT']);
});

test('work that does not stop is ended after a grace period', async () => {
  expect(await (await stuckAfterOneSignal()).ended).toEqual([null, 'SIGTERM']);
});
