import { assertVacant, linkedController, throwIfAborted } from '@querybasket/core/internal';
import { cleanUp, readResult, runMove, withinTimeLimit, writeResult, type Context } from '@querybasket/join/internal';
import { UnrecoverableError, type Job } from 'bullmq';
import { assertKnownVersion, childJob, stepJobSchema, type Step } from '../jobs.js';
import { RunRecord } from '../record.js';
import { parseRequest, type RequestOf } from '../request.js';
import { assertFewStalls, handBackIfLeaving, hasAttemptsLeft, plainFailure, watch } from '../worker/attempts.js';
import type { WorkerContext } from '../worker/context.js';
import { fenced } from '../worker/fence.js';
import { outputOf } from '../worker/output.js';
import { loggedContext } from './context.js';
import { stepResults, storedJoin, type StepResult, type StoredJoin } from './stored.js';

/** One worker's turn at a step. */
interface Turn extends Step, Pick<WorkerContext, 'roots'>, Pick<Context, 'nodes'> {
  record: RunRecord;
  signal: AbortSignal;
  /** True until the step is done, or its job is delivered again. */
  isCurrent: () => Promise<boolean>;
}

/** Runs one step and adds the next. The first attempt to report wins, and later steps read only its tables. */
export async function processStep(
  context: WorkerContext,
  route: string,
  nodes: Context['nodes'],
  job: Job,
): Promise<void> {
  const { queues, roots } = context;
  const { runId, execution, step } = stepJobSchema.parse(job.data);
  const record = new RunRecord(context.redis, context.prefix, runId);
  const controller = linkedController(context.leaving);
  const isCurrent = async (): Promise<boolean> => {
    const latest = await queues.get('pages', route).getJob(job.id!);
    return latest?.attemptsStarted === job.attemptsStarted && record.pageReading(execution, step, 0);
  };
  const isRunning = async (): Promise<boolean> => {
    const found = await record.read('execution', 'error');
    return found.execution === execution && !found.error;
  };
  let stored: StoredJoin | undefined;
  try {
    assertKnownVersion(job);
    const found = await storedJoin(record);
    // Asked after reading the plan, which might otherwise be a later execution's.
    if (!found || !(await isRunning())) return;
    stored = found;
    if (await isCurrent()) {
      assertFewStalls(job);
      watch(controller, isCurrent);
      const turn = { runId, execution, step, roots, nodes, record, signal: controller.signal, isCurrent };
      const result = await runStep(turn, stored);
      await record.pageDone(execution, step, result.written?.rows ?? 0, JSON.stringify(result));
    }
    if (step < stored.plan.moves.length && (await record.pagesDone()).has(step)) {
      const parent = { id: job.parent!.id!, queue: job.parent!.queueKey };
      await queues.addChildren(route, [childJob(parent, { runId, execution, step: step + 1 })]);
    }
  } catch (error) {
    await handBackIfLeaving(context, job);
    if (!(await isCurrent())) return;
    const failure = plainFailure(context, error);
    if (failure.transient && hasAttemptsLeft(job)) throw error;
    await record.pageFailed(execution, step, { ...failure, transient: false });
    throw new UnrecoverableError(`${failure.code}: ${failure.message}`);
  } finally {
    controller.abort();
    // A worker that wakes after the run has ended may have made tables since they were cleared.
    if (stored && !(await isRunning())) await cleanUp(loggedContext(context, nodes, runId), stored.plan);
  }
}

async function runStep(turn: Turn, { plan, overwrite }: StoredJoin): Promise<StepResult> {
  const { record, execution, step, nodes } = turn;
  const limit = withinTimeLimit(plan.scratch, turn.signal);
  const { signal } = limit;
  const warnings: string[] = [];
  const context = { nodes, signal, warn: (message: string): void => void warnings.push(message) };
  try {
    throwIfAborted(signal);
    const done = (await stepResults(record, step)).map(({ moved }) => moved!);
    if (step < plan.moves.length) return { moved: await runMove(context, plan, done), warnings };

    const { request, output } = await record.read('request', 'output');
    const { destination, format } = await outputOf(parseRequest(request) as RequestOf<'join'>, turn.roots);
    // Once the output is marked as this run's own, a later attempt may replace what an earlier one left.
    if (!overwrite && !output) await assertVacant(destination);
    await record.update({ execution }, { output: 'open' });
    const options = { to: fenced(destination, turn.isCurrent), format, overwrite: true, signal };
    return { written: await writeResult(plan, readResult(context, plan, done), options), warnings };
  } finally {
    limit.abort();
  }
}
