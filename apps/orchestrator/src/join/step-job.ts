import { assertVacant, linkedController } from '@querybasket/core/engine';
import { cleanUp, JoinRun, type Context, type JoinPlan } from '@querybasket/join/internal';
import { UnrecoverableError, type Job } from 'bullmq';
import { assertKnownVersion, stepJobSchema, type Step } from '../jobs.js';
import { assertWithin, QUEUE_LIMITS } from '../limits.js';
import { RunRecord } from '../record.js';
import { parseRequest, type RequestOf } from '../request.js';
import { assertFewStalls, handBackIfLeaving, plainFailure, watch, willRetry } from '../worker/attempts.js';
import type { WorkerContext } from '../worker/context.js';
import { fenced, takenOver } from '../worker/fence.js';
import { resolveOutput } from '../worker/output.js';
import { storedJoin, type StepResult, type StoredJoin } from './stored.js';

/** One worker's turn at a step. */
interface Turn extends Pick<Step, 'execution'>, Pick<WorkerContext, 'roots'>, Pick<Context, 'nodes'> {
  record: RunRecord;
  signal: AbortSignal;
  /** True until the step is done, or its job is delivered again. */
  isCurrent: () => Promise<boolean>;
}

/** Runs the whole join, as a snapshot belongs to one worker's connection. Another attempt starts from the beginning. */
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
  try {
    assertKnownVersion(job);
    const stored = await storedJoin(record);
    // Asked after reading the plan, which might otherwise be a later execution's.
    if (!stored || !(await isRunning()) || !(await isCurrent())) return;
    assertFewStalls(job);
    watch(controller, isCurrent);
    const result = await runJoin({ execution, roots, nodes, record, signal: controller.signal, isCurrent }, stored);
    await record.pageDone(execution, step, result.written!.rows, JSON.stringify(result));
  } catch (error) {
    await handBackIfLeaving(context, job);
    if (!(await isCurrent())) return;
    const failure = plainFailure(context, error);
    if (willRetry(failure, job)) throw error;
    await record.pageFailed(execution, step, { ...failure, transient: false });
    throw new UnrecoverableError(`${failure.code}: ${failure.message}`);
  } finally {
    controller.abort();
  }
}

async function runJoin(turn: Turn, { plan: earlier, overwrite }: StoredJoin): Promise<StepResult> {
  const { record, execution, nodes, signal } = turn;
  const warnings: string[] = [];
  const context = { nodes, signal, warn: (message: string): void => void warnings.push(message) };
  const stored = await record.read('request', 'output');
  const request = parseRequest(stored.request) as RequestOf<'join'>;
  const onPlan = async (plan: JoinPlan): Promise<void> => {
    const text = JSON.stringify({ plan, overwrite } satisfies StoredJoin);
    assertWithin(text, QUEUE_LIMITS.planBytes, 'The plan of the join', 'Move part of the query into a view.');
    if (!(await turn.isCurrent())) throw takenOver();
    await record.update({ execution }, { plan: text, warnings: JSON.stringify(plan.warnings) });
  };
  if (earlier) await cleanUp(context, earlier);
  const run = await JoinRun.prepare(context, request.join, { onPlan });

  const { destination, format } = await resolveOutput(request, turn.roots);
  // Once the output is marked as this run's own, a later attempt may replace what an earlier one left.
  if (!overwrite && !stored.output) await assertVacant(destination);
  await record.update({ execution }, { output: 'open' });
  const written = await run.write({ to: fenced(destination, turn.isCurrent), format, overwrite: true, signal });
  return { written, moved: { movements: run.movements }, warnings };
}
