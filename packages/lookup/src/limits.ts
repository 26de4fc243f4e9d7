const MEBIBYTE = 1024 * 1024;

/** Stated in docs/limits.md. */
export const LOOKUP_LIMITS = {
  expressionCharacters: 10_000,
  expressionDepth: 100,
  /** Of a number, and of text, that an expression computes. */
  digits: 1_000,
  textCharacters: 16 * MEBIBYTE,
  batchSize: 10_000,
  /** Of the inputs that wait together. It keeps a statement well inside what servers take in one message. */
  windowBytes: MEBIBYTE,
  /** A larger result is fetched in smaller batches, and for one input is passed on as it arrives. */
  resultBytes: 8 * MEBIBYTE,
  cacheBytes: 64 * MEBIBYTE,
} as const;
