import { readdir, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { basename } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { measure } from './measure.js';
import { describeResults, judge, type Runs, type Verdict } from './results.js';
import { FULL_ROWS, type Scenario } from './scenario.js';
import { Servers } from './servers.js';

const SCENARIOS = new URL('scenarios/', import.meta.url);
const names = (await readdir(SCENARIOS)).filter((file) => file.endsWith('.js')).map((file) => basename(file, '.js'));

const flags = new Command('bench')
  .description('Measure querybasket beside other readers. A wrong output fails; a missed target is only reported.')
  .option('--runs <n>', 'runs of each contender', atLeastOne, 3)
  .option('--rows <n>', 'rows of each workload', atLeastOne, FULL_ROWS)
  .addOption(new Option('--only <name...>', 'scenarios to run').choices(names))
  .option('--keep <directory>', 'keep the loaded data there for the next invocation')
  .option('--json <file>', 'write every measurement to a file')
  .parse()
  .opts<{ runs: number; rows: number; only?: string[]; keep?: string; json?: string }>();

const machine = { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version };
console.log(`${machine.cores} cores of ${machine.cpu}, Node ${machine.node}`);
if (flags.rows !== FULL_ROWS) console.log(`Targets are stated for ${FULL_ROWS} rows, and this run has ${flags.rows}.`);

const servers = new Servers(flags.keep);
try {
  const scenarios = [];
  for (const name of flags.only ?? names) scenarios.push({ name, ...(await runScenario(name)) });
  if (flags.json) await writeFile(flags.json, `${JSON.stringify({ machine, scenarios }, null, 2)}\n`);
} finally {
  await servers.stop();
}

async function runScenario(name: string): Promise<{ title: string; rows: number; runs: Runs; verdicts: Verdict[] }> {
  const { default: scenario } = (await import(new URL(`${name}.js`, SCENARIOS).href)) as { default: Scenario };
  console.log(`\n${name}: ${scenario.title}`);
  const { contenders, expected, targets } = await scenario.prepare({ rows: flags.rows, servers });
  const runs: Runs = {};
  for (let round = 1; round <= flags.runs; round++) {
    for (const contender of contenders) {
      const measurement = await measure(contender, expected);
      (runs[contender.name] ??= []).push(measurement);
      console.error(`  run ${round}: ${contender.name} ${measurement.seconds.toFixed(2)} s`);
    }
  }
  const verdicts = targets.map((target) => judge(target, runs));
  console.log(`  Every output had ${JSON.stringify(expected)}\n${describeResults(runs, verdicts)}`);
  return { title: scenario.title, rows: Number(expected.rows), runs, verdicts };
}

function atLeastOne(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
