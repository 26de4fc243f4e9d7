import { availableParallelism, cpus, machine, totalmem, type } from 'node:os';
import { measure } from './measure.js';
import { judge, type Result, type Runs } from './results.js';
import type { Contender, Scenario, Target } from './scenario.js';
import type { Servers } from './servers.js';

const ROUNDS = 3;

const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${machine()}`;

interface Setup {
  rows: number;
  servers: Servers;
  runs?: number;
  /** Keeps to the targets whose work has this text. */
  work?: string;
}

export async function runContest(name: string, scenario: Scenario, setup: Setup): Promise<Result> {
  const { rows, servers, runs: rounds = scenario.runs ?? ROUNDS, work = '' } = setup;
  const contest = await scenario.prepare({ rows, servers });
  const targets = contest.targets.filter((target) => (target.work ?? scenario.title).includes(work));
  const wanted = work ? targets.flatMap(contendersOf) : contest.contenders;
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
  return { name, title: scenario.title, rows, machine: MACHINE, software, runs, verdicts };
}

function contendersOf(target: Target): Contender[] {
  return 'against' in target ? [target.contender, target.against] : [target.contender];
}
