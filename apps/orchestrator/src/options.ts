import { z } from 'zod';

export const queueOptionsSchema = z.object({
  redis: z.union([z.string(), z.looseObject({})], 'expected a URL, or the options of ioredis'),
  prefix: z
    .string()
    .regex(/^[\w{}.-]{1,64}$/, 'expected up to 64 letters, digits, _, . or -')
    .default('querybasket'),
});

export const retryOptionsSchema = z.strictObject({
  consistency: z.literal('page').optional(),
  overwrite: z.boolean().optional(),
});
