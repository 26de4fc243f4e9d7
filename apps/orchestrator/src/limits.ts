import { QueryBasketError } from '@querybasket/core';

const MEBIBYTE = 1024 * 1024;

/** Redis keeps all of these in memory. Stated in docs/limits.md. */
export const QUEUE_LIMITS = {
  requestBytes: 16 * MEBIBYTE,
  planBytes: 64 * MEBIBYTE,
  resultBytes: MEBIBYTE,
  allResultsBytes: 64 * MEBIBYTE,
} as const;

export function assertWithin(text: string, limit: number, what: string, remedy: string): void {
  if (Buffer.byteLength(text) > limit) throw pastLimit(limit, what, remedy);
}

export function pastLimit(limit: number, what: string, remedy: string): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', `${what} takes over ${limit / MEBIBYTE} MiB in Redis.`, { remedy });
}
