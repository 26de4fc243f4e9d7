import { expect, test } from 'vitest';
import { measure } from '../dist/measure.js';
import { judge } from '../dist/results.js';

const running = (script) => ({
  name: 'script',
  command: () => [process.execPath, '-e', script],
  totals: async (_output, stdout) => ({ rows: stdout.trim() }),
});

test('a wrong output or a failed process is never timed', async () => {
  await expect(measure(running('console.log("2")'), { rows: '3' })).rejects.toThrow('gave {"rows":"2"}');
  await expect(measure(running('console.log("3"); process.exit(7)'), { rows: '3' })).rejects.toThrow('ended with 7');
});

test.runIf(process.platform === 'linux')('peak memory is that of the contender', async () => {
  const script = 'const held = Buffer.alloc(200e6, 1); setTimeout(() => console.log(String(held[0])), 1000)';
  const { megabytes } = await measure(running(script), { rows: '1' });
  expect(megabytes).toBeGreaterThan(200);
  expect(megabytes).toBeLessThan(300);
});

test('targets take the median of the ratios within rounds, and the highest memory', () => {
  const [contender, against] = [{ name: 'a' }, { name: 'b' }];
  const runs = {
    a: [1, 2, 9].map((seconds) => ({ seconds, megabytes: seconds * 100 })),
    b: [10, 40, 10].map((seconds) => ({ seconds, megabytes: undefined })),
  };
  expect(judge({ contender, against, maxRatio: 0.2 }, runs)).toMatchObject({ measured: 0.1, outcome: 'met' });
  expect(judge({ contender, maxMegabytes: 500 }, runs)).toMatchObject({ measured: 900, outcome: 'missed' });
  expect(judge({ contender: against, maxMegabytes: 500 }, runs).outcome).toBe('not measured');
});
