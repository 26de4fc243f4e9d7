import { setImmediate } from 'node:timers/promises';
import { ResultCache } from './cache.js';
import type { Answer, Fetcher } from './fetcher.js';
import type { LookupOptions } from './options.js';
import type { Request } from './requests.js';

/** Consecutive requests, each with its answer. */
export interface Answered<Input> {
  requests: Request<Input>[];
  answers: Map<string, Answer>;
  /** The remaining rows of a statement that ran unbatched. */
  error?: unknown;
  /** The last answer has more to come, and so holds the connection. */
  streams: boolean;
}

export interface Reuse {
  repeatable: boolean;
  cache: LookupOptions['cache'];
}

/** Answers each window in order, a statement at a time, so that only one statement's rows are held beyond the cache. */
export async function* answersTo<Input>(
  windows: AsyncIterable<Request<Input>[]>,
  fetcher: Fetcher,
  { repeatable, cache: kept }: Reuse,
): AsyncGenerator<Answered<Input>, void> {
  const lasting = kept && new ResultCache(kept.size, kept.maxAge);
  for await (const window of windows) {
    const cache = repeatable ? (lasting ?? new ResultCache(window.length)) : undefined;
    for (let start = 0; start < window.length;) {
      const { end, answers, missing } = gather(window, start, cache, fetcher.size);
      const fetchedAt = performance.now();
      let found: Answer[] | undefined = [];
      let error: unknown;
      if (missing.length > 1) found = await fetcher.together(missing.map(({ parameters }) => parameters));
      else if (missing[0])
        found = await fetcher.alone(missing[0].parameters).then(
          (one) => [one],
          (fault: unknown) => ((error = fault), []),
        );
      if (!found) continue;
      const worthKeeping = lasting !== undefined || end < window.length;
      found.forEach((answer, at) => {
        answers.set(missing[at]!.key, answer);
        if (worthKeeping && !answer.rest) cache?.set(missing[at]!.key, answer, fetchedAt);
      });
      cache?.trim();
      // Rows that are passed on as they arrive, like an error, serve one input.
      const streams = found[0]?.rest !== undefined;
      const stop = error !== undefined || streams ? window.indexOf(missing[0]!, start) + 1 : end;
      yield { requests: window.slice(start, stop), answers, error, streams };
      start = stop;
    }
  }
}

/** Lets the server work on the next statement while the caller takes the rows of the last. Only for reads. */
export async function* oneAhead<Input>(
  answered: AsyncGenerator<Answered<Input>, void>,
  stop: () => void,
): AsyncGenerator<Answered<Input>, void> {
  try {
    for (let next = await answered.next(); !next.done;) {
      const pending = next.value.streams ? undefined : answered.next();
      pending?.catch(() => undefined);
      // Sending takes several promise steps, which the caller's work would otherwise get ahead of.
      await setImmediate();
      yield next.value;
      next = await (pending ?? answered.next());
    }
  } finally {
    stop();
    await answered.return();
  }
}

/** Takes requests until `size` different ones have no answer. Without a cache none is shared. */
function gather<Input>(
  window: readonly Request<Input>[],
  start: number,
  cache: ResultCache | undefined,
  size: number,
): { end: number; answers: Map<string, Answer>; missing: Request<Input>[] } {
  const answers = new Map<string, Answer>();
  if (!cache) return { end: start + 1, answers, missing: window[start]!.error ? [] : [window[start]!] };
  const missing = new Map<string, Request<Input>>();
  let end = start;
  for (; end < window.length; end++) {
    const request = window[end]!;
    if (request.error || missing.has(request.key) || answers.has(request.key)) continue;
    const cached = cache.get(request.key);
    if (cached) answers.set(request.key, cached);
    else if (missing.size === size) break;
    else missing.set(request.key, request);
  }
  return { end, answers, missing: [...missing.values()] };
}
