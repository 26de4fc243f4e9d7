import { Changes, linkedController } from '@querybasket/core/engine';
import { LOOKUP_LIMITS } from './limits.js';

export interface Pace {
  size: number;
  /** Milliseconds. */
  flushAfter: number;
  signal: AbortSignal;
}

/**
 * Gathers a source's items into windows, one ahead of its reader. A window closes when it is full or has waited long
 * enough. If the source fails, what came before is given first.
 */
export async function* gatherWindows<Given, Item extends { bytes: number }>(
  source: Iterable<Given> | AsyncIterable<Given>,
  accept: (given: Given) => Item,
  { size, flushAfter, signal }: Pace,
): AsyncGenerator<Item[], void> {
  const changes = new Changes();
  const stop = linkedController(signal);
  let window: Item[] = [];
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;
  let due = false;
  let ended = false;
  let awaitingSource = false;

  const isFull = (): boolean => window.length >= size || bytes >= LOOKUP_LIMITS.windowBytes;
  const flush = (): void => {
    due = true;
    changes.notify();
  };
  /** Gives a promise where the source must wait. */
  const add = (given: Given): Promise<void> | undefined => {
    if (stop.signal.aborted) return changes.until(() => false, stop.signal);
    const item = accept(given);
    bytes += item.bytes;
    if (window.push(item) === 1 && !isFull()) timer = setTimeout(flush, flushAfter);
    if (!isFull()) return undefined;
    flush();
    awaitingSource = false;
    return changes.until(() => (awaitingSource = !isFull()), stop.signal);
  };
  const fill = async (): Promise<void> => {
    awaitingSource = true;
    let wait;
    if (Symbol.asyncIterator in source) {
      for await (const given of source) if ((wait = add(given))) await wait;
    } else for (const given of source) if ((wait = add(given))) await wait;
  };
  const filling = fill();
  const settled = filling.catch(() => undefined).then(() => ((ended = true), changes.notify()));

  try {
    for (;;) {
      await changes.until(() => due || ended, signal);
      if (window.length === 0) return await filling;
      clearTimeout(timer);
      const taken = window;
      [window, bytes, due] = [[], 0, false];
      // The source goes on after this turn of the event loop, by when the server has been given its work.
      setImmediate(() => changes.notify());
      yield taken;
    }
  } finally {
    clearTimeout(timer);
    stop.abort();
    // An idle source cannot be closed until it yields an item, which may never happen.
    if (!awaitingSource) await settled;
  }
}
