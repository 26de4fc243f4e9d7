import type { Bounds } from './encoder.js';
import type { Spans } from './spans.js';

/** Longer bounds are shortened, or a few long values would fill the footer. */
const BOUND_BYTES = 64;
const LAST_CODE_POINT = 0x10ffff;
const [BEFORE_SURROGATES, AFTER_SURROGATES] = [0xd7ff, 0xe000];

/** Bounds in the order of unsigned bytes, which for text is that of code points. A decimal's first byte has a sign. */
export class SpanBounds {
  /** Each is cut one byte after BOUND_BYTES, which keeps the order and shows that it is too long. */
  private min: Uint8Array | undefined;
  private max: Uint8Array | undefined;

  constructor(private readonly kind: 'text' | 'bytes' | 'decimal') {}

  widen(values: Spans): void {
    if (values.count === 0) return;
    const sign = this.kind === 'decimal' ? 0x80 : 0;
    const min = copyStart(values, findExtreme(values, sign, -1));
    const max = copyStart(values, findExtreme(values, sign, 1));
    if (!this.min || compare(min, 0, min.length, this.min, 0, this.min.length, sign) < 0) this.min = min;
    if (!this.max || compare(max, 0, max.length, this.max, 0, this.max.length, sign) > 0) this.max = max;
  }

  encode(): Bounds | undefined {
    const { min, max } = this;
    if (!min || !max) return undefined;
    const [minIsExact, maxIsExact] = [min.length <= BOUND_BYTES, max.length <= BOUND_BYTES];
    const raise = this.kind === 'text' ? raiseText : raiseBytes;
    const above = maxIsExact ? max : raise(this.shorten(max));
    return above && { min: minIsExact ? min : this.shorten(min), max: above, minIsExact, maxIsExact };
  }

  /** Text is cut between characters, as readers decode its bounds. */
  private shorten(value: Uint8Array): Uint8Array {
    let end = BOUND_BYTES;
    if (this.kind === 'text') while ((value[end]! & 0xc0) === 0x80) end--;
    return value.subarray(0, end);
  }
}

/** The index of the least value for a `direction` of -1, and of the greatest for 1. */
function findExtreme({ bytes, starts, ends, count }: Spans, sign: number, direction: number): number {
  let best = 0;
  for (let at = 1; at < count; at++)
    if (Math.imul(compare(bytes, starts[at]!, ends[at]!, bytes, starts[best]!, ends[best]!, sign), direction) > 0)
      best = at;
  return best;
}

function copyStart({ bytes, starts, ends }: Spans, at: number): Uint8Array {
  return new Uint8Array(bytes.subarray(starts[at], Math.min(ends[at]!, starts[at]! + BOUND_BYTES + 1)));
}

function compare(
  left: Uint8Array,
  leftAt: number,
  leftEnd: number,
  right: Uint8Array,
  rightAt: number,
  rightEnd: number,
  sign: number,
): number {
  for (; leftAt < leftEnd && rightAt < rightEnd; sign = 0) {
    const difference = (left[leftAt++]! ^ sign) - (right[rightAt++]! ^ sign);
    if (difference !== 0) return difference;
  }
  return leftEnd - leftAt - (rightEnd - rightAt);
}

/** A value above all that begin with `prefix`, if there is one. */
function raiseBytes(prefix: Uint8Array): Uint8Array | undefined {
  const last = prefix.findLastIndex((byte) => byte < 0xff);
  return last < 0 ? undefined : Uint8Array.of(...prefix.subarray(0, last), prefix[last]! + 1);
}

function raiseText(prefix: Uint8Array): Uint8Array | undefined {
  const points = Array.from(Buffer.from(prefix).toString(), (character) => character.codePointAt(0)!);
  const last = points.findLastIndex((point) => point < LAST_CODE_POINT);
  if (last < 0) return undefined;
  const next = points[last] === BEFORE_SURROGATES ? AFTER_SURROGATES : points[last]! + 1;
  return Buffer.from(String.fromCodePoint(...points.slice(0, last), next));
}
