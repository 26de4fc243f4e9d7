import type { ErrorCode } from '@querybasket/core';

/** The command's own errors. They have the shape of QueryBasketError, which would load all of core. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly remedy: string;

  constructor(code: ErrorCode, message: string, remedy: string, cause?: unknown) {
    super(message, { cause });
    this.code = code;
    this.remedy = remedy;
  }
}

export function usageError(message: string, remedy: string): Refusal {
  return new Refusal('INVALID_OPTION', message, remedy);
}
