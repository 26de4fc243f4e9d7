import { hasCode, QueryBasketError, type ErrorCode } from '@querybasket/core/engine';

const QUOTED_CHARACTERS = 60;
/** The other codes would fail every input alike, so they stop the lookup. */
const INPUT_CODES: ErrorCode[] = [
  'INVALID_INPUT',
  'VALUE_UNREPRESENTABLE',
  'LIMIT_EXCEEDED',
  'QUERY_FAILED',
  'TIMEOUT',
];

export function invalidInput(message: string, remedy: string, cause?: unknown): QueryBasketError {
  return new QueryBasketError('INVALID_INPUT', message, { remedy, cause });
}

export function pastLimit(message: string, remedy: string): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', message, { remedy });
}

export function isFaultOfInput(error: unknown): error is QueryBasketError {
  return hasCode(error, ...INPUT_CODES) && !error.transient;
}

/** The same error, with its place in front of the message. */
export function located(place: string, error: unknown): unknown {
  return error instanceof QueryBasketError
    ? new QueryBasketError(error.code, `${place}: ${error.message}`, error)
    : error;
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text);
}
