import type { GrowingBytes } from './buffers.js';
import type { Present } from './levels.js';

/** What differs between physical types. One serves one column of one row group. */
export interface ValueEncoder<Values> {
  /** Gives values as Parquet stores them, in the vector's own memory where it can. They last until the next call. */
  read(present: Present): Values;
  writePlain(out: GrowingBytes, values: Values): void;
  /** For an encoder whose plain form is not yet what a page holds. */
  finishPlain?(page: GrowingBytes, plain: GrowingBytes): void;
  /** Must see each distinct value at least once. Checks them, and widens the bounds to hold them. */
  observe(values: Values): void;
  /** Undefined where there are no values, or no bounds that every reader can rely on. */
  findBounds(): Bounds | undefined;
  dictionary?: Dictionary<Values>;
}

export interface Dictionary<Values> {
  readonly size: number;
  /** Sets the index of each value, adding those that are new. Where they do not all fit it adds none, gives false, and must not be called again. */
  lookUp(values: Values, indexes: Uint16Array): boolean;
  entries(): Values;
}

/** In plain encoding. */
export interface Bounds {
  min: Uint8Array;
  max: Uint8Array;
  /** False where the bound is shortened, and so is no value of the column. */
  minIsExact: boolean;
  maxIsExact: boolean;
  /** For floats. Without it, a reader must assume that there may be a NaN outside the bounds. */
  nanCount?: bigint;
}
