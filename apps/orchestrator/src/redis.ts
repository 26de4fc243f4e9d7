import { messageOf, parseOrThrow, QueryBasketError } from '@querybasket/core/internal';
import { Redis, type RedisOptions } from 'ioredis';
import { z } from 'zod';
import type { QueueOptions } from './types.js';

export const queueOptionsSchema = z.object({
  redis: z.union([z.string(), z.looseObject({})], 'expected a URL, or the options of ioredis'),
  prefix: z
    .string()
    .regex(/^[\w{}.-]{1,64}$/, 'expected up to 64 letters, digits, _, . or -')
    .default('querybasket'),
});

export function checkOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  return parseOrThrow(schema, options, 'INVALID_OPTION', 'An option', 'Correct it, or leave it out.');
}

export function checkAddress(redis: QueueOptions['redis']): void {
  if (typeof redis !== 'string' || (/^rediss?:\/\/[^/]+(\/\d*)?(\?.*)?$/.test(redis) && URL.canParse(redis))) return;
  // Nothing of it is repeated: any part may be the password.
  throw new QueryBasketError('INVALID_URL', 'The Redis URL cannot be read.', {
    remedy: 'Write it as redis://:password@host:6379/0, and percent-encode special characters in the password.',
  });
}

export function connect(redis: QueueOptions['redis'], options: RedisOptions): Redis {
  return typeof redis === 'string' ? new Redis(redis, options) : new Redis({ ...redis, ...options });
}

/** Has no cause, because ioredis attaches the failed command to its errors, and AUTH holds the password. */
export function queueUnavailable({ options }: Redis, error: unknown): QueryBasketError {
  const reason = messageOf(error) || ((error as NodeJS.ErrnoException).code ?? 'no connection');
  return new QueryBasketError(
    'QUEUE_UNAVAILABLE',
    `Cannot use Redis at ${options.path ?? `${options.host}:${options.port}`}: ${reason.replace(/\.$/, '')}.`,
    {
      remedy:
        'Check that Redis is running, and its address and password. Enqueueing again with the same runId is safe.',
      transient: !/^(WRONGPASS|NOAUTH|NOPERM)/.test(reason),
    },
  );
}
