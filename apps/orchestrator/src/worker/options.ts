import { dirname } from 'node:path';
import { checkOptions, chooseConcurrency, getScope, invalidOption, LIMITS } from '@querybasket/core/engine';
import { z } from 'zod';
import { queueOptionsSchema } from '../options.js';
import { checkAddress } from '../redis.js';
import { nameSchema, placeSchema } from '../request.js';
import type { WorkerOptions } from '../types.js';

const named = <T>(value: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.record(nameSchema, value, {
    error: ({ code }) => (code === 'invalid_key' ? 'expected a name of up to 64 letters, digits, _ or -' : undefined),
  });

const workerOptionsSchema = z.strictObject({
  ...queueOptionsSchema.shape,
  databases: named(z.unknown()).refine((given) => Object.keys(given).length > 0, 'expected at least one'),
  tasks: named(z.union([z.function(), z.instanceof(URL), z.string()], 'expected a function or a module')).optional(),
  concurrency: z.int().min(1).max(LIMITS.concurrency).default(chooseConcurrency({})),
  pageRate: z.number().positive().optional(),
  roots: z.array(placeSchema).optional(),
  lockDuration: z.int().min(500).max(3_600_000).default(30_000),
  listen: z.strictObject({ port: z.int().min(0).max(65_535), host: z.string().optional() }).optional(),
  onLog: z.function().optional(),
});

export type Settings = WorkerOptions &
  Required<Pick<WorkerOptions, 'prefix' | 'concurrency' | 'lockDuration' | 'roots'>>;

export function parseSettings(options: WorkerOptions): Settings {
  const { prefix, concurrency, lockDuration } = checkOptions(workerOptionsSchema, options);
  checkAddress(options.redis);
  for (const [name, database] of Object.entries(options.databases)) {
    if (getScope(database).connections.options.maxConnections !== 1) continue;
    throw invalidOption(
      `The database "${name}" allows one connection, and a run needs one for its snapshot and one for its pages.`,
      'Raise maxConnections to 2 or more.',
    );
  }
  return { ...options, prefix, concurrency, lockDuration, roots: options.roots ?? defaultRoots() };
}

/** A service or a container often starts in `/`, which as a root would allow everything. */
function defaultRoots(): string[] {
  const directory = process.cwd();
  return dirname(directory) === directory ? [] : [directory];
}
