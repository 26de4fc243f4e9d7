import { assertVacant, linkedController, throwIfAborted, toPlainError } from '@querybasket/core/internal';
import {
  cleanUp,
  readResult,
  runMove,
  withinTimeLimit,
  writeResult,
  type Context,
  type Moved,
} from '@querybasket/join/internal';
import { UnrecoverableError, WaitingError, type Job } from 'bullmq';
import { RunRecord } from '../record.js';
import { parseRequest, parseStored, type RequestOf } from '../request.js';
import { assertFewStalls, hasAttemptsLeft, watch, type WorkerContext } from '../worker/context.js';
import { Delivery } from '../worker/delivery.js';
import { outputOf } from '../worker/output.js';
import { addStep, loggedContext, stepJobSchema, storedJoin, type Step, type StoredJoin } from './steps.js';

export interface StepResult {
  moved?: Moved;
  written?: { rows: number; bytes: number };
  warnings: string[];
}

/** One worker's turn at a step. It has the step until that is done, or its job is delivered again. */
class Turn extends Delivery {
  override async isCurrent(): Promise<boolean> {
    const { execution, step } = this.job.data as Step;
    const latest = await this.context.queues.get('pages', this.route).getJob(this.job.id!);
    return latest?.attemptsStarted === this.job.attemptsStarted && this.record.pageReading(execution, step, 0);
  }
}

/** Runs one step and adds the next. The first attempt to report wins, and later steps read only its tables. */
export async function processStep(
  context: WorkerContext,
  route: string,
  nodes: Context['nodes'],
  job: Job,
): Promise<void> {
  const { runId, execution, step } = parseStored(stepJobSchema, JSON.stringify(job.data), 'The job');
  const record = new RunRecord(context.redis, context.prefix, runId);
  const controller = linkedController(context.leaving);
  const turn = new Turn(context, route, job, record, controller.signal);
  const isRunning = async (): Promise<boolean> => {
    const found = await record.read('execution', 'error');
    return found.execution === execution && !found.error;
  };
  let stored: StoredJoin | undefined;
  try {
    stored = await storedJoin(record);
    // Asked after reading the plan, which might otherwise be a later execution's.
    if (!stored || !(await isRunning())) return void (stored = undefined);
    if (await turn.isCurrent()) {
      assertFewStalls(job);
      watch(controller, () => turn.isCurrent());
      const result = await runStep(turn, nodes, stored, step);
      await record.pageDone(execution, step, result.written?.rows ?? 0, JSON.stringify(result));
    }
    if (step < stored.plan.moves.length && (await record.pagesDone()).has(step)) {
      await addStep(
        context,
        route,
        { id: job.parent!.id!, queue: job.parent!.queueKey },
        { runId, execution, step: step + 1 },
      );
    }
  } catch (error) {
    if (context.leaving.aborted) {
      await job.moveToWait(job.token);
      throw new WaitingError();
    }
    if (!(await turn.isCurrent())) return;
    const failure = toPlainError(error);
    if (failure.transient && hasAttemptsLeft(job)) throw error;
    await record.pageFailed(execution, step, { ...failure, transient: false });
    throw new UnrecoverableError(`${failure.code}: ${failure.message}`);
  } finally {
    controller.abort();
    // A worker that wakes after the run has ended may have made tables since they were cleared.
    if (stored && !(await isRunning())) await cleanUp(loggedContext(context, nodes, runId), stored.plan);
  }
}

async function runStep(
  turn: Turn,
  nodes: Context['nodes'],
  { plan, overwrite }: StoredJoin,
  step: number,
): Promise<StepResult> {
  const { record, job } = turn;
  const limit = withinTimeLimit(plan.scratch, turn.signal);
  const { signal } = limit;
  const warnings: string[] = [];
  const context = { nodes, signal, warn: (message: string): void => void warnings.push(message) };
  try {
    throwIfAborted(signal);
    const done = (await record.results()).slice(0, step).map((text) => (JSON.parse(text) as StepResult).moved!);
    if (step < plan.moves.length) return { moved: await runMove(context, plan, done), warnings };

    const { request, output } = await record.read('request', 'output');
    const { destination, format } = await outputOf(parseRequest(request) as RequestOf<'join'>, turn.context.roots);
    // Once the output is marked as this run's own, a later attempt may replace what an earlier one left.
    if (!overwrite && !output) await assertVacant(destination);
    await record.update({ execution: (job.data as Step).execution }, { output: 'open' });
    const options = { to: turn.fence(destination), format, overwrite: true, signal };
    return { written: await writeResult(plan, readResult(context, plan, done), options), warnings };
  } finally {
    limit.abort();
  }
}
