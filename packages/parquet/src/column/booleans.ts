import { createScratch, type GrowingBytes } from './buffers.js';
import type { Bounds, ValueEncoder } from './encoder.js';
import type { Present } from './levels.js';
import { packBits } from './runs.js';

const scratch = createScratch();

/** Values stay 0 or 1 until their page is written, as a batch may end in the middle of a byte. */
export class BooleanEncoder implements ValueEncoder<Int32Array> {
  private hasFalse = false;
  private hasTrue = false;

  read({ vector: { values }, rows, count }: Present): Int32Array {
    const flags = scratch(count);
    for (let at = 0; at < count; at++) {
      const row = rows ? rows[at]! : at;
      flags[at] = (values[row >> 3]! >> (row & 7)) & 1;
    }
    return flags;
  }

  writePlain(out: GrowingBytes, flags: Int32Array): void {
    out.appendShorts(flags.length).set(flags);
  }

  finishPlain(page: GrowingBytes, plain: GrowingBytes): void {
    const flags = plain.shorts();
    packBits(page, flags, 0, flags.length, 1);
  }

  observe(flags: Int32Array): void {
    this.hasFalse ||= flags.includes(0);
    this.hasTrue ||= flags.includes(1);
  }

  findBounds(): Bounds | undefined {
    if (!this.hasFalse && !this.hasTrue) return undefined;
    const [min, max] = [Uint8Array.of(this.hasFalse ? 0 : 1), Uint8Array.of(this.hasTrue ? 1 : 0)];
    return { min, max, minIsExact: true, maxIsExact: true };
  }
}
