import type { Context } from '@querybasket/join/internal';
import type { WorkerContext } from '../worker/context.js';

/** For planning and cleaning up, where a warning has only the log to go to. */
export function loggedContext({ monitor, leaving }: WorkerContext, nodes: Context['nodes'], runId: string): Context {
  return { nodes, signal: leaving, warn: (message) => monitor.log('warn', 'join.warning', { runId, message }) };
}
