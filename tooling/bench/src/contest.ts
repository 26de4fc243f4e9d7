import { execFile } from 'node:child_process';
import { availableParallelism, cpus, machine, totalmem, type } from 'node:os';
import { promisify } from 'node:util';
import { measure } from './measure.js';
import { judge, listContenders, type Result, type Runs } from './results.js';
import type { Scenario, Setup } from './scenario.js';

const ROUNDS = 3;

const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${machine()}`;

interface Options extends Setup {
  runs?: number;
  /** Keeps to the targets whose work has this text. */
  work?: string;
}

export async function runContest(name: string, scenario: Scenario, options: Options): Promise<Result> {
  const { rows, servers, baseline, runs: rounds = scenario.runs ?? ROUNDS, work = '' } = options;
  const contest = await scenario.prepare({ rows, servers, baseline });
  const targets = contest.targets.filter((target) => (target.work ?? scenario.title).includes(work));
  const wanted = work ? targets.flatMap(listContenders) : contest.contenders;
  const contenders = contest.contenders.filter((contender) => !contender.absent && wanted.includes(contender));
  const runs: Runs = {};
  for (let round = 1; round <= rounds; round++) {
    // A program is slower after one that touched little memory, so the order alternates.
    for (const contender of round % 2 === 1 ? contenders : contenders.toReversed()) {
      const measurement = await measure(contender, contender.expected ?? contest.expected);
      (runs[contender.name] ??= []).push(measurement);
      console.error(`  run ${round}: ${contender.name} ${measurement.seconds.toFixed(2)} s`);
    }
  }
  const software = [
    `Node.js ${process.versions.node}`,
    ...(await servers.versions()),
    ...contenders.flatMap((contender) => contender.software ?? []),
  ];
  const verdicts = targets.map((target) => judge(target, runs));
  return {
    name,
    title: scenario.title,
    rows,
    rowsRead: scenario.throughput ? Number(contest.expected.rows) : undefined,
    partial: targets.length < contest.targets.length,
    build: await nameBuild(),
    baselines: contest.contenders.filter((contender) => contender.baseline).map((contender) => contender.name),
    machine: MACHINE,
    software,
    runs,
    verdicts,
  };
}

async function nameBuild(): Promise<string> {
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)('git', args, { cwd: new URL('../../../', import.meta.url) })).stdout.trim();
  try {
    const changes = await git('status', '--porcelain', 'apps', 'packages');
    return `${await git('rev-parse', '--short', 'HEAD')}${changes && ' with changes'}`;
  } catch {
    return 'unknown';
  }
}
