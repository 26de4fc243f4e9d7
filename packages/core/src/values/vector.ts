import type { Vector } from '../contracts/values.js';

interface ViewType<View> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): View;
  BYTES_PER_ELEMENT: number;
}

export function viewValues<View>({ values }: Pick<Vector, 'values'>, Type: ViewType<View>): View {
  return new Type(values.buffer, values.byteOffset, Math.floor(values.byteLength / Type.BYTES_PER_ELEMENT));
}

export function hasBit(bits: Uint8Array, row: number): boolean {
  return (bits[row >> 3]! & (1 << (row & 7))) !== 0;
}

export function isNullAt({ validity }: Vector, row: number): boolean {
  return validity !== undefined && !hasBit(validity, row);
}

/** The text of one unrepresentable value, a list's elements included. */
export function firstUnrepresentable({ unrepresentable, child }: Vector): string | undefined {
  return unrepresentable?.values().next().value ?? (child && firstUnrepresentable(child));
}

/** All the memory that a vector's rows lie in. */
export function listArrays({ values, validity, offsets, child }: Vector): ArrayBufferView[] {
  const own = [values, validity, offsets].filter((array) => array !== undefined);
  return child ? [...own, ...listArrays(child)] : own;
}
