import { Changes } from '@querybasket/core/internal';
import { DelayedError, type Job } from 'bullmq';

const SLOT_WAIT_MS = 1_000;
const RETURN_DELAY_MS = 100;

/**
 * Shares a worker's concurrency among its queues, which BullMQ limits one by one. A job that finds no slot goes back,
 * as another worker may be idle.
 */
export function slots(count: number): (job: Job, process: (job: Job) => Promise<void>) => Promise<void> {
  const changes = new Changes();
  let free = count;
  const claim = (): boolean => free > 0 && free-- > 0;
  return async (job, process) => {
    try {
      if (!claim()) await changes.until(claim, AbortSignal.timeout(SLOT_WAIT_MS));
    } catch {
      await job.moveToDelayed(Date.now() + RETURN_DELAY_MS, job.token);
      throw new DelayedError();
    }
    try {
      await process(job);
    } finally {
      free++;
      changes.notify();
    }
  };
}
