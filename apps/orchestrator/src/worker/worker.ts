import { setTimeout as delay } from 'node:timers/promises';
import { Changes, messageOf, unlessAborted } from '@querybasket/core/internal';
import { Worker as QueueWorker, type Job, type WorkerOptions as QueueWorkerOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import { Leases } from '../leases.js';
import { queueName, Queues } from '../queues.js';
import { connect, queueUnavailable } from '../redis.js';
import type { Worker, WorkerOptions } from '../types.js';
import type { WorkerContext } from './context.js';
import { Monitor } from './monitor.js';
import { readersOf, routesOf } from './routes.js';
import { settingsOf } from './options.js';
import { processRun } from './run-job.js';

/** A run's job mostly waits, so even a worker with one page slot takes a few. */
const MIN_RUNS_AT_ONCE = 4;
const RECONNECT_MS = 500;
const HAND_BACK_MS = 4_000;

/** Serves runs on the given databases and tasks until it is closed. It waits for Redis for as long as it takes. */
export function createWorker(options: WorkerOptions): Worker {
  const settings = settingsOf(options);
  const { prefix, concurrency, lockDuration, pageRate, roots, listen } = settings;
  const redis = connect(settings.redis, {
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    disconnectTimeout: 0,
  });
  const monitor = new Monitor(settings.onLog);
  const refused = reportOutages(redis.setMaxListeners(0), monitor);
  const leave = new AbortController();
  const queues = new Queues(redis, prefix);
  const context: WorkerContext = { redis, prefix, queues, lockDuration, roots, monitor, leaving: leave.signal };
  const databases = readersOf(context, settings);
  const routes = routesOf(context, settings, databases);

  const serve = (name: string, process: (job: Job) => Promise<void>, more: Partial<QueueWorkerOptions>): QueueWorker =>
    new QueueWorker(name, process, {
      connection: redis,
      prefix,
      lockDuration,
      stalledInterval: lockDuration / 2,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: RECONNECT_MS,
      ...more,
    }).on('error', (error) => {
      if (redis.status === 'ready') monitor.log('warn', 'queue.error', { queue: name, message: messageOf(error) });
    });
  const inSlot = slots(concurrency);
  const limiter = pageRate === undefined ? undefined : limiterOf(pageRate);
  const runWorkers = routes.map(({ name, kind }) =>
    serve(queueName('runs', name), (job) => processRun(context, name, kind, job), {
      concurrency: Math.max(concurrency, MIN_RUNS_AT_ONCE),
    }),
  );
  const pageWorkers = routes.map(({ name, processChild }) =>
    serve(queueName('pages', name), (job) => inSlot(() => processChild(job)), { concurrency, limiter }),
  );
  const presence = routes.map(({ name }) => new Leases(redis, prefix, 'workers', name).lease(lockDuration));
  let closing: Promise<void> | undefined;

  async function start(): Promise<{ port?: number }> {
    const health = (): 'ok' | 'draining' | 'no redis' =>
      redis.status !== 'ready' ? 'no redis' : closing ? 'draining' : 'ok';
    const waiting = (): Promise<[string, number][]> =>
      Promise.all(
        routes.map(async ({ name }): Promise<[string, number]> => [name, await queues.get('pages', name).count()]),
      );
    const port = listen && (await monitor.listen(listen, health, waiting));
    await unlessAborted(Promise.race([Promise.all(presence.map((lease) => lease.position())), refused]), leave.signal);
    monitor.log('info', 'worker.ready', { routes: routes.map(({ name }) => name), concurrency, port });
    return { port };
  }

  async function drain(): Promise<void> {
    monitor.log('info', 'worker.draining');
    // Pages go on meanwhile: this may be the only worker for a run whose snapshot it holds.
    await Promise.all(runWorkers.map((worker) => worker.close()));
    await Promise.all(pageWorkers.map((worker) => worker.close()));
  }

  async function close(): Promise<void> {
    // Without Redis nothing can be finished or handed back, and the jobs' locks lapse instead.
    if (redis.status !== 'ready') leave.abort();
    const drained = drain();
    await unlessAborted(drained, leave.signal).catch(() => {
      const handedBack = Promise.all([drained, ...pageWorkers.map((worker) => worker.close())]);
      return Promise.race([handedBack, delay(HAND_BACK_MS, undefined, { ref: false })]);
    });
    leave.abort();
    await Promise.all([...databases.values()].map((readers) => readers.close()));
    for (const lease of presence) lease.release();
    monitor.close();
    if (redis.status === 'ready')
      await Promise.race([redis.ping(), delay(HAND_BACK_MS, undefined, { ref: false })]).catch(() => undefined);
    redis.disconnect();
    monitor.log('info', 'worker.closed');
  }

  const started = start();
  started.catch((error: unknown) => closing ?? monitor.log('error', 'worker.failed', { message: messageOf(error) }));
  return {
    ready: () => started,
    close({ signal } = {}) {
      if (signal?.aborted) leave.abort();
      signal?.addEventListener('abort', () => leave.abort(), { once: true });
      return (closing ??= close());
    },
  };
}

/** Logs each outage once. Rejects where waiting cannot help, as with a wrong password. */
function reportOutages(redis: Redis, monitor: Monitor): Promise<never> {
  let down = false;
  redis.on('ready', () => {
    if (down) monitor.log('info', 'redis.connected');
    down = false;
  });
  const refused = new Promise<never>((_, reject) => {
    redis.on('error', (cause) => {
      const error = queueUnavailable(redis, cause);
      if (!down) monitor.log('error', 'redis.unavailable', { message: error.message });
      down = true;
      if (!error.transient) reject(error);
    });
  });
  refused.catch(() => undefined);
  return refused;
}

/** BullMQ limits each queue by itself, and a worker has several. */
function slots(count: number): (work: () => Promise<void>) => Promise<void> {
  const changes = new Changes();
  let free = count;
  return async (work) => {
    await changes.until(() => free > 0 && free-- > 0);
    try {
      await work();
    } finally {
      free++;
      changes.notify();
    }
  };
}

function limiterOf(pagesPerSecond: number): QueueWorkerOptions['limiter'] {
  const max = Math.max(1, Math.floor(pagesPerSecond));
  return { max, duration: Math.round((max / pagesPerSecond) * 1000) };
}
