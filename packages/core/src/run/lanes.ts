import type { PageRead, Reader } from '../connections/reader.js';
import { pause } from '../connections/waiting.js';
import { waysOn } from '../consistency/instant.js';
import type { Page, Plan } from '../contracts/basket.js';
import { hasCode, isTransient, QueryBasketError, throwIfAborted } from '../errors.js';
import { LIMITS } from '../limits.js';
import { concurrencyOf } from '../options.js';
import type { PageHooks } from './page.js';
import type { Run } from './start.js';

/** With the delay doubling, a page is tried for about 8 seconds: enough for a server to restart. */
const MAX_ATTEMPTS = 6;
const FIRST_RETRY_DELAY_MS = 250;

export interface Attempt extends Required<PageHooks> {
  reader: Reader;
  page: Page;
  /** Of the page among those being read. */
  position: number;
  number: number;
}

export interface LaneOptions {
  /** Default: all of the plan's. */
  pages?: readonly Page[];
  /** Of pages that an earlier run finished. */
  rowsDone?: number;
  /** Later pages keep their readers until earlier ones are done. */
  inOrder?: boolean;
  /** A reader begins its next page while its last is still being flushed and committed. */
  overlap?: boolean;
}

export function pageRead(
  { plan, columns }: Pick<Run, 'plan' | 'columns'>,
  { sql, params }: Page,
  batchRows: number = LIMITS.batchRows,
): PageRead {
  return { page: { sql, params }, schema: plan.schema, columns, batchRows };
}

/** Runs every page once, on as many readers as can be had, and retries transient failures. */
export async function runInLanes(
  run: Run,
  options: LaneOptions,
  work: (attempt: Attempt) => Promise<void>,
): Promise<void> {
  const { operation, instant, plan, threaded } = run;
  const { pages = plan.pages, rowsDone = 0, inOrder, overlap } = options;
  const { signal } = operation;
  const progress = {
    rows: rowsDone,
    estimatedRows: plan.estimatedRows,
    pagesDone: plan.pages.length - pages.length,
    pages: plan.pages.length,
  };
  let failure: { error: unknown } | undefined;
  let firstPassing: QueryBasketError | undefined;
  let next = 0;
  /** Pages that failed for a passing reason after their lane had moved on. */
  const late: Page[] = [];

  const fail = (error: unknown): void => {
    failure ??= { error };
    operation.abort(error);
  };
  const report = (rows: number, pagesDone = 0): void => {
    progress.rows += rows;
    progress.pagesDone += pagesDone;
    try {
      run.options.onProgress?.({ ...progress });
    } catch (error) {
      fail(error);
    }
  };

  const attempt = async (
    reader: Reader,
    position: number,
    number: number,
    onRead: Attempt['onRead'],
  ): Promise<void> => {
    let rows = 0;
    const onRows = (count: number): void => {
      rows += count;
      report(count);
    };
    try {
      await work({ reader, page: pages[position]!, position, number, signal, onRows, onRead });
      report(0, 1);
    } catch (error) {
      progress.rows -= rows;
      if (error instanceof QueryBasketError && !signal.aborted) error.page ??= pages[position]!.index;
      throw error;
    }
  };

  /** Ends once the reader is free and the lane's page `before` is finished. `finishing` never rejects. */
  const readPage = async (
    reader: Reader,
    position: number,
    number: number,
    before?: Promise<void>,
  ): Promise<{ finishing: Promise<void> }> => {
    let free: () => void;
    const read = new Promise<void>((resolve) => (free = resolve));
    const whole = attempt(reader, position, number, async () => {
      if (!overlap) return;
      await before;
      throwIfAborted(signal);
      free();
    });
    await Promise.race([whole, read]);
    await before;
    return {
      finishing: whole.catch((error: unknown) => (isTransient(error) ? void late.push(pages[position]!) : fail(error))),
    };
  };

  // A lane claims a page only once it has a reader. Behind a pooler, one may never come until the others are done.
  const lane = async (essential: boolean): Promise<void> => {
    let position: number | undefined;
    let attempts = 0;
    let finishing: Promise<void> | undefined;
    for (let failures = 0; position !== undefined || next < pages.length;) {
      const need = position === undefined ? (essential ? 'wait' : 'spare') : inOrder ? 'now' : 'wait';
      let reader: Reader | undefined;
      try {
        reader = await instant.take({
          need,
          query: plan.query,
          session: plan.session,
          threaded,
          signal,
          patient: operation.patient,
        });
        if (!reader) return;
        while (position !== undefined || next < pages.length) {
          throwIfAborted(signal);
          position ??= next++;
          ({ finishing } = await readPage(reader, position, ++attempts, finishing));
          position = undefined;
          failures = attempts = 0;
        }
      } catch (error) {
        if (!isTransient(error) || ++failures === MAX_ATTEMPTS) return fail(error);
        if (!reader && need === 'spare') return;
        firstPassing ??= error as QueryBasketError;
      } finally {
        await finishing;
        if (reader) await instant.give(reader);
      }
      if (failures > 0) await pause(FIRST_RETRY_DELAY_MS * 2 ** (failures - 1), signal);
    }
  };

  report(0);
  const lanes = Array.from({ length: Math.min(concurrencyOf(run.options), pages.length) }, (_, at) =>
    lane(at === 0).catch(fail),
  );
  await Promise.all(lanes);
  if (!failure) return late.length > 0 ? runInLanes(run, { pages: late, rowsDone: progress.rows }, work) : undefined;
  throw hasCode(failure.error, 'SNAPSHOT_LOST') ? explainLoss(failure.error, plan, firstPassing) : failure.error;
}

/** Only the run knows the ways on, and the failure that took the snapshot along. */
function explainLoss(
  lost: QueryBasketError,
  { strategy }: Plan,
  passing: QueryBasketError | undefined,
): QueryBasketError {
  const remedy = strategy === 'key' ? waysOn(true) : lost.remedy;
  return new QueryBasketError(lost.code, passing ? `${lost.message} ${passing.message}` : lost.message, {
    remedy: passing ? `${remedy} ${passing.remedy}` : remedy,
    cause: lost.cause ?? passing,
    page: lost.page ?? passing?.page,
  });
}
