import { expect, test, vi } from 'vitest';
import { adbc } from '../dist/contenders/python.js';
import { BIN, onBaseline } from '../dist/contenders/querybasket.js';
import { runContest } from '../dist/contest.js';
import { CPU_RATIO, SECONDS, SIZE_RATIO } from '../dist/formulas.js';
import { measure } from '../dist/measure.js';
import { judge } from '../dist/results.js';
import { Servers } from '../dist/servers.js';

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

test.runIf(process.platform === 'linux')('CPU time counts work and not waiting', async () => {
  const script = 'while (process.cpuUsage().user < 300e3); setTimeout(() => console.log("1"), 1000)';
  const { cpuSeconds, seconds } = await measure(running(script), { rows: '1' });
  expect(cpuSeconds).toBeGreaterThan(0.25);
  expect(cpuSeconds).toBeLessThan(seconds - 0.5);
});

test.each([
  [{ minSpeedup: 7 }, 4, 'missed'],
  [{ minSpeedup: 4 }, 4, 'met'],
  [{ maxExtraMs: 150 }, -3000, 'met'],
  [{ maxMemoryRatio: 1.2 }, 1.5, 'missed'],
  [{ probed: 'Rows', maxProbed: 2 }, 3, 'missed'],
  [{ ...CPU_RATIO, max: 1 }, 2, 'missed'],
  [{ ...SIZE_RATIO, max: 1 }, 0.9, 'met'],
  [SECONDS, 1, 'no target'],
  [{ ...SECONDS, others: [{ name: 'absent' }] }, undefined, 'not measured'],
])('the target %j measures %d and is %s', (limit, measured, outcome) => {
  const target = { contender: { name: 'a' }, against: { name: 'b' }, ...limit };
  const runs = {
    a: [{ seconds: 1, megabytes: 300, probed: 3, cpuSeconds: 6, bytes: 90 }],
    b: [{ seconds: 4, megabytes: 200, cpuSeconds: 3, bytes: 100 }],
  };
  expect(judge(target, runs)).toMatchObject({ measured, outcome });
});

test('a peer that is absent is not run, and its target is not measured', async () => {
  vi.stubEnv('QUERYBASKET_BENCH_ADBC_PYTHON', '/no/such/python');
  const [contender, against] = [
    running('console.log("1")'),
    await adbc({ url: '', sql: '', format: 'arrow', sums: [] }),
  ];
  const contest = {
    contenders: [contender, against],
    expected: { rows: '1' },
    targets: [{ contender, against, maxRatio: 1 }],
  };
  const scenario = { title: 'Work', runs: 1, prepare: async () => contest };
  const { runs, verdicts } = await runContest('name', scenario, { rows: 1, servers: new Servers(undefined) });
  expect(Object.keys(runs)).toEqual(['script']);
  expect(verdicts).toMatchObject([{ against: 'ADBC', outcome: 'not measured' }]);
});

test('a baseline runs the same arguments with the other build, and is absent without one', () => {
  const contender = { name: 'ours', command: (output) => ['node', BIN, '--to', output] };
  expect(onBaseline(contender, '/other/bin.js').command('out')).toEqual(['node', '/other/bin.js', '--to', 'out']);
  expect(onBaseline(contender, undefined).absent).toBe(true);
});

test("the size of an output leaves out querybasket's manifest", async () => {
  const script = `process.chdir(process.argv[1]); fs.writeFileSync('part', 'abc'); fs.writeFileSync('_manifest.json', '{}')`;
  const contender = { ...running(''), command: (output) => [process.execPath, '-e', script, output] };
  expect(await measure(contender, { rows: '' })).toMatchObject({ bytes: 3 });
});
