import type { Numbers } from './numbers.js';

const SIGN = 1 << 31;
const HIGHEST = ~SIGN;

/** Words are held with the sign bit flipped where they are unsigned, so that all compare as signed. */
export class IntegerBounds {
  /** The low and high word of the least value, then of the greatest. */
  private readonly words = Int32Array.of(HIGHEST, HIGHEST, SIGN, SIGN);
  private isEmpty = true;
  private readonly highFlip: number;

  constructor(
    private readonly width: number,
    signed: boolean,
  ) {
    this.highFlip = signed ? 0 : SIGN;
  }

  widen({ words, stride, count }: Numbers): void {
    const { highFlip, words: bounds } = this;
    const last = this.width - 1;
    this.isEmpty &&= count === 0;
    for (let at = 0, end = count * stride; at < end; at += stride) {
      // A 32-bit value is its own high word.
      const low = words[at]! ^ SIGN;
      const high = words[at + last]! ^ highFlip;
      if (high < bounds[1]! || (high === bounds[1] && low < bounds[0]!)) {
        bounds[0] = low;
        bounds[1] = high;
      }
      if (high > bounds[3]! || (high === bounds[3] && low > bounds[2]!)) {
        bounds[2] = low;
        bounds[3] = high;
      }
    }
  }

  /** The least value, then the greatest. */
  encode(): Int32Array | undefined {
    if (this.isEmpty) return undefined;
    const words = this.words.map((word, at) => word ^ (at % 2 ? this.highFlip : SIGN));
    return this.width === 2 ? words : Int32Array.of(words[1]!, words[3]!);
  }
}

export class FloatBounds {
  private min = Infinity;
  private max = -Infinity;
  private readonly Floats: Float32ArrayConstructor | Float64ArrayConstructor;

  constructor(private readonly width: number) {
    this.Floats = width === 1 ? Float32Array : Float64Array;
  }

  widen({ words, stride, count }: Numbers): void {
    const step = stride / this.width;
    const floats = new this.Floats(words.buffer as ArrayBuffer, words.byteOffset, count * step);
    let { min, max } = this;
    for (let at = 0; at < floats.length; at += step) {
      const value = floats[at]!;
      if (value < min) min = value;
      if (value > max) max = value;
      if (value !== value) min = max = NaN;
    }
    this.min = min;
    this.max = max;
  }

  /**
   * The least value, then the greatest. With a NaN there are none: the format leaves NaN out of the bounds, and a reader
   * that trusted them would skip those rows in `x <> 1`, or in `x > 1` where NaN sorts last.
   */
  encode(): Float32Array | Float64Array | undefined {
    const { min, max } = this;
    // The format asks that a bound of zero hold both zeros.
    return min <= max ? this.Floats.of(min === 0 ? -0 : min, max === 0 ? 0 : max) : undefined;
  }
}
