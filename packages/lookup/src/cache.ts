import { LOOKUP_LIMITS } from './limits.js';
import type { Result } from './results.js';

/** Drops what was used longest ago once it passes its size, or its limit in bytes. */
export class ResultCache {
  private readonly entries = new Map<string, { result: Result; fetchedAt: number }>();
  private bytes = 0;

  constructor(
    private readonly size: number,
    private readonly maxAge = Infinity,
  ) {}

  get(key: string): Result | undefined {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.drop(key);
    if (performance.now() - entry.fetchedAt > this.maxAge) return undefined;
    this.set(key, entry.result, entry.fetchedAt);
    return entry.result;
  }

  set(key: string, result: Result, fetchedAt: number): void {
    this.drop(key);
    this.entries.set(key, { result, fetchedAt });
    this.bytes += result.bytes + key.length;
  }

  /** Once for many entries, as finding the oldest steps over all that were dropped before it. */
  trim(): void {
    for (const key of this.entries.keys()) {
      if (this.entries.size <= this.size && this.bytes <= LOOKUP_LIMITS.cacheBytes) return;
      this.drop(key);
    }
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    if (entry) this.bytes -= entry.result.bytes + key.length;
    this.entries.delete(key);
  }
}
