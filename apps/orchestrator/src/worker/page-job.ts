import {
  linkedController,
  QueryBasketError,
  throwIfAborted,
  toPlainError,
  type Page,
  type PageJob,
} from '@querybasket/core/internal';
import { UnrecoverableError, type Job } from 'bullmq';
import { assertKnownVersion, pageJobSchema } from '../jobs.js';
import { pastLimit, QUEUE_LIMITS } from '../limits.js';
import { RunRecord } from '../record.js';
import { parseRequest, type Request } from '../request.js';
import { assertFewStalls, handBackIfLeaving, hasAttemptsLeft, plainFailure, watch } from './attempts.js';
import type { WorkerContext } from './context.js';
import { parseExecution, type Execution } from './execution.js';
import { assertOwnSession, assertSameDialect } from './fit.js';
import type { Readers } from './readers.js';

const EXECUTIONS_KEPT = 16;

/** What one kind of run does with each page of an execution. */
interface PageWork {
  jobOf(page: Page): PageJob;
  /** What to record of the page, given what it gave and the rows that this attempt read. */
  outcomeOf(result: unknown, rowsRead: number): { rows: number; result: string };
  /** Throws where the run's output cannot hold so many rows. */
  assertRoom?: (runRows: number) => void;
}

export interface PageKind<Asked extends Request = Request> {
  prepare(execution: Execution, request: Asked): PageWork | Promise<PageWork>;
}

interface Prepared extends PageWork {
  execution: Execution;
  pages: Map<number, Page>;
}

/** Runs one route's page jobs. */
export class PageJobs {
  private readonly prepared = new Map<string, Promise<Prepared>>();

  constructor(
    private readonly context: WorkerContext,
    private readonly route: string,
    private readonly readers: Readers,
    private readonly kind: PageKind,
  ) {}

  async process(job: Job): Promise<void> {
    const { redis, prefix, leaving, monitor } = this.context;
    const { runId, execution, page } = pageJobSchema.parse(job.data);
    const record = new RunRecord(redis, prefix, runId);
    const progress = { rows: 0 };
    const wanted = (): Promise<boolean> => record.pageReading(execution, page, progress.rows);
    if (!(await wanted())) return;
    const controller = linkedController(leaving);
    const { signal } = controller;
    watch(controller, wanted);
    try {
      throwIfAborted(signal);
      assertFewStalls(job);
      assertKnownVersion(job);
      const prepared = await this.prepare(record, execution);
      const pageJob = {
        ...prepared.jobOf(prepared.pages.get(page)!),
        attempt: job.attemptsMade + job.stalledCounter + 1,
      };
      const started = performance.now();
      const onRows = (count: number): void => void (progress.rows += count);
      const given = await this.readers.use(prepared.execution, signal, (reader) =>
        reader.run(pageJob, { signal, onRows }),
      );
      const { rows, result } = prepared.outcomeOf(given, progress.rows);
      prepared.assertRoom?.(Number((await record.read('rows')).rows) + rows);
      const total = await record.pageDone(execution, page, rows, result);
      monitor.pageDone(this.route, rows, (performance.now() - started) / 1000);
      if (total > QUEUE_LIMITS.allResultsBytes) await this.stopOversizedRun(job, record, execution);
    } catch (error) {
      await handBackIfLeaving(this.context, job);
      if (!signal.aborted) await this.fail(job, record, execution, page, error);
    } finally {
      controller.abort();
    }
  }

  private async fail(job: Job, record: RunRecord, execution: string, page: number, error: unknown): Promise<never> {
    const failure = { ...plainFailure(this.context, error), page };
    const { code, message } = failure;
    const retrying = failure.transient === true && hasAttemptsLeft(job);
    this.context.monitor.pageFailed(this.route, retrying, { runId: record.runId, page, code, message });
    if (retrying) throw error;
    // A lost snapshot goes back to the split, which alone can tell whether a new one is the same instant.
    if (await record.pageFailed(execution, page, { ...failure, transient: code === 'SNAPSHOT_LOST' })) {
      await this.context.queues.removePages(this.route, job.parent!.id!);
    }
    throw new UnrecoverableError(`${code}: ${message}`);
  }

  private async stopOversizedRun(job: Job, record: RunRecord, execution: string): Promise<void> {
    const error = pastLimit(QUEUE_LIMITS.allResultsBytes, 'The sum of the results', 'Have the task store its output.');
    await record.update({ execution, error: '' }, { error: JSON.stringify(toPlainError(error)) });
    await this.context.queues.removePages(this.route, job.parent!.id!);
  }

  /** A plan can run to megabytes, so it is read once for all of its pages. */
  private prepare(record: RunRecord, id: string): Promise<Prepared> {
    const prepared =
      this.prepared.get(id) ??
      this.load(record, id).catch((error: unknown) => {
        this.prepared.delete(id);
        throw error;
      });
    this.prepared.delete(id);
    this.prepared.set(id, prepared);
    if (this.prepared.size > EXECUTIONS_KEPT) this.prepared.delete(this.prepared.keys().next().value!);
    return prepared;
  }

  private async load(record: RunRecord, id: string): Promise<Prepared> {
    const fields = await record.read('execution', 'plan', 'request');
    if (fields.execution !== id) {
      throw new QueryBasketError('RUN_CLOSED', 'The run has been split again.', {
        remedy: 'Its new jobs do this work.',
      });
    }
    const execution = parseExecution(fields.plan);
    const { connections } = this.readers.scope;
    const { session, pages } = execution.plan;
    assertSameDialect(execution.plan, connections);
    assertOwnSession(connections, session);
    const work = await this.kind.prepare(execution, parseRequest(fields.request));
    return { ...work, execution, pages: new Map(pages.map((page) => [page.index, page])) };
  }
}
