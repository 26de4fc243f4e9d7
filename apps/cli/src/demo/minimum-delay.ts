import type { Row, TaskPage } from '@querybasket/core';

export async function minimumDelay(rows: Iterable<Row> | AsyncIterable<Row>): Promise<number> {
  let minimum = Infinity;
  for await (const { delay } of rows) if (delay !== null) minimum = Math.min(minimum, Number(delay));
  return minimum;
}

/** The task that `map` runs on worker threads, once a page. */
export default function minimumDelayOfPage(page: TaskPage): Promise<number> {
  return minimumDelay(page.rows());
}
