import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { runContest } from './contest.js';
import { merge, writeReport } from './report/page.js';
import { summarise } from './report/summary.js';
import { runsTable, targetsTable, throughputTable } from './report/tables.js';
import type { Result } from './results.js';
import { FULL_ROWS, type Scenario } from './scenario.js';
import { Servers } from './servers.js';

const DOCS = fileURLToPath(new URL('../../../docs/', import.meta.url));
const SCENARIOS = new URL('scenarios/', import.meta.url);
const names = (await readdir(SCENARIOS)).filter((file) => file.endsWith('.js')).map((file) => basename(file, '.js'));

interface Flags {
  runs?: number;
  rows: number;
  only?: string[];
  work?: string;
  baseline?: string;
  keep?: string;
  json?: string;
  from?: string[];
  report?: string | true;
}

const flags = new Command('bench')
  .description('Measure querybasket beside other readers. A wrong output fails; a missed target is only reported.')
  .option('--runs <n>', "runs of each contender (default: the scenario's own, mostly 3)", atLeastOne)
  .option('--rows <n>', 'rows of each workload', atLeastOne, FULL_ROWS)
  .addOption(new Option('--only <name...>', 'scenarios to run').choices(names))
  .addOption(new Option('--work <text>', 'only the targets whose work has this text').conflicts('report'))
  .option(
    '--baseline <checkout>',
    'a built checkout of another commit, for the targets that compare with one',
    findCommand,
  )
  .option('--keep <directory>', 'keep the loaded data there for the next invocation')
  .option('--json <file>', 'write every measurement to a file')
  .option('--from <file...>', 'start from earlier --json files, and run only what --only names')
  .option('--report [directory]', "replace these scenarios' figures in performance.md (default: in docs/)")
  .parse()
  .opts<Flags>();

const results: Result[] = [];
for (const file of flags.from ?? []) results.push(...(JSON.parse(await readFile(file, 'utf8')) as Result[]));

const servers = new Servers(flags.keep);
try {
  for (const name of flags.only ?? (flags.from ? [] : names)) {
    await runScenario(name).catch((error: unknown) => {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    });
  }
} finally {
  await servers.stop();
}
if (flags.report && !process.exitCode) await writeReport(flags.report === true ? DOCS : flags.report, merge(results));

async function runScenario(name: string): Promise<void> {
  const { default: scenario } = (await import(new URL(`${name}.js`, SCENARIOS).href)) as { default: Scenario };
  if (scenario.optIn && !flags.only) return;
  console.log(`\n${name}: ${scenario.title}`);
  if (flags.rows !== FULL_ROWS) console.log(`Targets are for ${FULL_ROWS} rows, and this run has ${flags.rows}.`);
  const result = await runContest(name, scenario, { ...flags, servers });
  console.log(`\n${runsTable([summarise(result)])}\n\n${targetsTable([result])}`);
  if (scenario.throughput) console.log(`\n${throughputTable([summarise(result)])}`);
  results.push(result);
  if (flags.json) await writeFile(flags.json, `${JSON.stringify(merge(results), null, 2)}\n`);
}

function findCommand(checkout: string): string {
  if (!existsSync(resolve(checkout, 'apps/cli/dist/main.js')))
    throw new InvalidArgumentError('It must be a checkout of querybasket in which `npm run build` has run.');
  return resolve(checkout, 'apps/cli/bin/querybasket.js');
}

function atLeastOne(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
