import { expect, it, onTestFinished, vi } from 'vitest';
import { newScratchPrefix, withinTimeLimit } from '../src/run/scratch.js';

const HOUR = 3_600_000;

it('stops a run 12 hours after it began, also in a step that began later', () => {
  vi.useFakeTimers({ now: new Date('2031-03-09T00:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const prefix = newScratchPrefix();
  vi.advanceTimersByTime(11 * HOUR);
  const { signal } = withinTimeLimit(prefix, undefined);
  vi.advanceTimersByTime(HOUR - 1);
  expect(signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(signal.reason).toMatchObject({ code: 'TIMEOUT' });
});
