import {
  continuedConsistency,
  messageOf,
  pageRead,
  QueryBasketError,
  resumeOptions,
  summaryOf,
  withRun,
  type Task,
} from '@querybasket/core/internal';
import { assertWithin, QUEUE_LIMITS } from '../limits.js';
import type { RequestOf } from '../request.js';
import { pack, unpack } from '../stored.js';
import { workLost } from '../worker/attempts.js';
import type { RunKind } from '../worker/delivery.js';
import { finishedExecution, lastExecution } from '../worker/execution.js';
import { assertSameDatabase } from '../worker/fit.js';
import type { PageKind } from '../worker/page-job.js';
import type { Readers } from '../worker/readers.js';
import { splitIntoPages } from '../worker/split.js';

type Asked = RequestOf<'map'>;

/** Results are kept in Redis, and join those of an earlier execution on the terms of an extract's resume. */
export function mapKind(readers: Readers, task: Task | string): RunKind<Asked> & PageKind<Asked> {
  return {
    async split(delivery, request) {
      const done = await delivery.record.pagesDone();
      const { pagesDone } = await delivery.record.read('pagesDone');
      // Where Redis has lost results, the counts are wrong too, and the run starts over.
      const last = done.size > 0 && done.size === Number(pagesDone) ? await lastExecution(delivery.record) : undefined;
      if (last?.plan.pages.length === done.size) return undefined;
      const earlier = last && { basket: last.plan, consistency: last.held };
      await splitIntoPages(delivery, readers, request, ({ operation, options, dispatch }) =>
        withRun(operation, earlier?.basket ?? request.query, resumeOptions(options, earlier), (run) => {
          const { held } = run.instant;
          if (!earlier) return dispatch(run, { held, pages: run.plan.pages, rows: 0 });
          assertSameDatabase(earlier.basket, run.plan.database);
          const pages = run.plan.pages.filter(({ index }) => !done.has(index));
          return dispatch(run, { held: continuedConsistency(earlier, held, request.consistency), pages });
        }),
      );
      return undefined;
    },

    prepare: (execution, request) => ({
      jobOf: (page) => ({
        index: page.index,
        attempt: 1,
        read: pageRead(execution, page),
        work: { kind: 'task', task, args: unpack(request.args) },
      }),
      outcomeOf: (result, rows) => ({ rows, result: packResult(result) }),
    }),

    async finish({ record }) {
      const { plan, held, resumedPages } = await finishedExecution(record);
      const { size } = await record.pagesDone();
      if (size !== plan.pages.length) throw workLost(`Redis has only ${size} of ${plan.pages.length} results.`);
      const { rows } = await record.read('rows');
      return summaryOf({ basket: plan, consistency: held, rows: Number(rows) }, 0, resumedPages);
    },
  };
}

function packResult(result: unknown): string {
  let packed: string;
  try {
    packed = pack(result);
  } catch (cause) {
    throw new QueryBasketError('TASK_FAILED', `The result of the task cannot be stored: ${messageOf(cause)}`, {
      remedy: 'Return plain data.',
      cause,
    });
  }
  assertWithin(
    packed,
    QUEUE_LIMITS.resultBytes,
    "A page's result",
    'Have the task store its output, or use an extract.',
  );
  return packed;
}
