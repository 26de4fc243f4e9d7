import { pause } from '@querybasket/core/engine';
import type { WorkerContext } from './context.js';

export interface PageRate {
  max: number;
  /** Milliseconds. */
  duration: number;
}

/** Gives 0 once it has counted a start, and otherwise the milliseconds to wait. */
const COUNT_START = `
  if tonumber(redis.call('GET', KEYS[1]) or 0) >= tonumber(ARGV[1]) then return math.max(1, redis.call('PTTL', KEYS[1])) end
  if redis.call('INCR', KEYS[1]) == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  return 0`;

export function toPageRate(pagesPerSecond: number): PageRate {
  const max = Math.max(1, Math.floor(pagesPerSecond));
  return { max, duration: Math.round((max / pagesPerSecond) * 1000) };
}

/** For a page that is no job. It counts in the limiter that BullMQ keeps for the route's page jobs. */
export async function waitForPageRate(context: WorkerContext, route: string, signal: AbortSignal): Promise<void> {
  const { redis, queues, pageRate } = context;
  if (!pageRate) return;
  const key = queues.get('pages', route).toKey('limiter');
  for (let wait; (wait = Number(await redis.eval(COUNT_START, 1, key, pageRate.max, pageRate.duration)));)
    await pause(wait, signal);
}
