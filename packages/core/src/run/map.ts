import { pathToFileURL } from 'node:url';
import type { MapOptions, Query, Task } from '../contracts/database.js';
import type { Operation } from '../scope.js';
import { pageRead, runInLanes } from './lanes.js';
import { withRun } from './start.js';

export function taskReference(task: Task | URL | string): Task | string {
  if (typeof task === 'function') return task;
  return task instanceof URL || /^(file|data):/.test(task) ? String(task) : pathToFileURL(task).href;
}

export function mapPages(
  operation: Operation,
  query: Query,
  given: Task | URL | string,
  options: MapOptions,
): Promise<unknown[]> {
  const task = taskReference(given);
  const threads = options.threads ?? (typeof task === 'string' || undefined);
  return withRun(operation, query, { ...options, threads }, async (run) => {
    const results: unknown[] = [];
    await runInLanes(run, {}, async ({ reader, page, position, number, ...hooks }) => {
      const work = { kind: 'task', task, args: options.args } as const;
      results[position] = await reader.run(
        { index: page.index, attempt: number, read: pageRead(run, page), work },
        hooks,
      );
    });
    return results;
  });
}
