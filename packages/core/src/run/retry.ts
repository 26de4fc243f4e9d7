/** With the delay doubling, work is tried for about 16 seconds: enough for a server to restart. */
export const RETRY = { attempts: 7, firstDelayMs: 250 } as const;

/** The one rule for trying again, on readers and on the queue. `attempt` is the one that failed, counted from 1. */
export function shouldRetry(failure: unknown, attempt: number): boolean {
  return (failure as { transient?: unknown } | undefined)?.transient === true && attempt < RETRY.attempts;
}

export function retryDelay(attempt: number): number {
  return RETRY.firstDelayMs * 2 ** (attempt - 1);
}
