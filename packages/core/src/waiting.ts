import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { abortError, QueryBasketError, throwIfAborted } from './errors.js';

/** A caller that is itself holding the last connection, in an outer loop or task, would otherwise wait for ever. */
const IMPATIENT_WAIT_MS = 30_000;

/** Lets callers wait until shared state meets a condition. */
export class Changes {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  notify(): void {
    this.emitter.emit('change');
  }

  /** The condition may claim something: it is not asked again once it holds. */
  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    throwIfAborted(signal);
    while (!condition()) await once(this.emitter, 'change', { signal }).catch(() => throwIfAborted(signal));
  }
}

export interface Wait {
  signal: AbortSignal;
  /** Whether every connection in use is sure to come free by itself. */
  patient: boolean;
}

export async function waitForConnection(
  changes: Changes,
  claim: () => boolean,
  { signal, patient }: Wait,
): Promise<void> {
  if (patient) return changes.until(claim, signal);
  const limited = linkedController(signal);
  const message = `No connection became free in ${IMPATIENT_WAIT_MS / 1000} seconds.`;
  const remedy = 'Finish one read before starting the next, lower concurrency, or raise maxConnections.';
  const busy = new QueryBasketError('CONNECTIONS_BUSY', message, { remedy });
  const timer = setTimeout(() => limited.abort(busy), IMPATIENT_WAIT_MS);
  try {
    await changes.until(claim, limited.signal);
  } finally {
    clearTimeout(timer);
    limited.abort();
  }
}

/** A controller that aborts with any of its parents. Abort it when done, which unlinks it. */
export function linkedController(...parents: (AbortSignal | undefined)[]): AbortController {
  const controller = new AbortController();
  EventEmitter.setMaxListeners(0, controller.signal);
  const follow = (event: Event): void => controller.abort(abortError(event.target as AbortSignal));
  for (const parent of parents) parent?.addEventListener('abort', follow);
  controller.signal.addEventListener('abort', () =>
    parents.forEach((parent) => parent?.removeEventListener('abort', follow)),
  );
  const aborted = parents.find((parent) => parent?.aborted);
  if (aborted) controller.abort(abortError(aborted));
  return controller;
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await delay(milliseconds, undefined, { signal }).catch(() => throwIfAborted(signal));
}

/** Stops waiting on abort. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(abortError(signal));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
