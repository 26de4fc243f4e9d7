import { threadId } from 'node:worker_threads';
import type { TaskPage } from '@querybasket/core';

export interface PageSummary {
  index: number;
  rows: number;
  sum: number;
  threadId: number;
}

/** A task, in its own module so that threads can import it. */
export default async function summarisePage(
  page: TaskPage,
  { args }: { args: { column: string } },
): Promise<PageSummary> {
  const summary = { index: page.index, rows: 0, sum: 0, threadId };
  for await (const row of page.rows()) {
    summary.rows++;
    summary.sum += Number(row[args.column]);
  }
  return summary;
}
