import { QueryBasketError } from '@querybasket/core';

export const EXACT_TEXT = 'Pass exactText: true to compare all text character for character.';

export function unsupported(
  what: string,
  remedy = 'See the SQL that a join accepts in docs/join.md.',
): QueryBasketError {
  return new QueryBasketError('UNSUPPORTED', `A join does not support ${what}.`, { remedy });
}

export function invalidQuery(message: string, remedy = 'Correct the SQL.'): QueryBasketError {
  return new QueryBasketError('INVALID_QUERY', message, { remedy });
}

/** One node cannot do a piece of work with the right result. The planner then tries another. */
export class Unable extends QueryBasketError {}

/** Returns the result of the first of `ways` that can run, or else throws the first refusal. */
export function firstAble<Result>(ways: readonly (() => Result)[]): Result {
  const objections: Unable[] = [];
  for (const way of ways) {
    const outcome = attempt(way);
    if (!(outcome instanceof Unable)) return outcome;
    objections.push(outcome);
  }
  throw weightiest(objections);
}

export function attempt<Result>(way: () => Result): Result | Unable {
  try {
    return way();
  } catch (error) {
    if (error instanceof Unable) return error;
    throw error;
  }
}

export function weightiest(objections: readonly Unable[]): Unable {
  return objections.find(({ code }) => code !== 'PERMISSION_DENIED') ?? objections[0]!;
}
