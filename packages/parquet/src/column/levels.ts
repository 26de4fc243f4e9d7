// Parquet stores only the values that are present. Levels say where the NULLs are and where each list begins.
import type { Vector } from '@querybasket/core/sink-kit';
import { createScratch, GrowingBytes } from './buffers.js';
import { writeRun, writeRuns } from './runs.js';

/** The definition levels of a list column. */
const [NULL_LIST, EMPTY_LIST, NULL_ELEMENT, ELEMENT] = [0, 1, 2, 3];

const scratch = createScratch();

/** The values of a vector that are not NULL. */
export interface Present {
  /** For a list, its elements. */
  vector: Vector;
  count: number;
  /** Where they are in `vector`. Absent where they are its first `count`. */
  rows?: Int32Array;
}

/** The levels of the page that is being filled. */
export class Levels {
  /** One for each value, NULL and empty list. */
  count = 0;
  /** Stays empty while no level is needed, as in most columns. */
  private readonly definitions = new GrowingBytes();
  private readonly repetitions = new GrowingBytes();

  constructor(private readonly isList: boolean) {}

  add(vector: Vector, { rows, count }: Present): void {
    if (this.isList) return this.addLists(vector);
    if (rows || this.definitions.length > 0) {
      this.definitions.appendShorts(this.count - this.definitions.length / 2).fill(1);
      const definitions = this.definitions.appendShorts(vector.length).fill(rows ? 0 : 1);
      if (rows) for (let at = 0; at < count; at++) definitions[rows[at]!] = 1;
    }
    this.count += vector.length;
  }

  /** Writes them as a data page begins, and starts again. */
  flush(out: GrowingBytes): void {
    const { definitions, repetitions, count } = this;
    if (this.isList) writeWithLength(out, () => writeRuns(out, repetitions.shorts(), 1));
    if (definitions.length === 0) writeWithLength(out, () => writeRun(out, 1, count, 1));
    else writeWithLength(out, () => writeRuns(out, definitions.shorts(), this.isList ? 2 : 1));
    definitions.release();
    repetitions.release();
    this.count = 0;
  }

  private addLists(vector: Vector): void {
    const { length, validity, offsets, child } = vector;
    const count = countListLevels(vector);
    const definitions = this.definitions.appendShorts(count);
    const repetitions = this.repetitions.appendShorts(count).fill(1);
    for (let row = 0, to = 0; row < length; row++) {
      const end = offsets![row + 1]!;
      let at = offsets![row]!;
      repetitions[to] = 0;
      if (!isValid(validity, row)) definitions[to++] = NULL_LIST;
      else if (at === end) definitions[to++] = EMPTY_LIST;
      else for (; at < end; at++) definitions[to++] = isValid(child!.validity, at) ? ELEMENT : NULL_ELEMENT;
    }
    this.count += count;
  }
}

/** Its `rows` last until the next call. */
export function findPresent(vector: Vector): Present {
  const { length, validity, offsets, child } = vector;
  if (!child && !validity) return { vector, count: length };
  const rows = scratch((child ?? vector).length);
  let count = 0;
  if (child) {
    for (let row = 0; row < length; row++) {
      if (!isValid(validity, row)) continue;
      for (let at = offsets![row]!; at < offsets![row + 1]!; at++) if (isValid(child.validity, at)) rows[count++] = at;
    }
  } else {
    for (let row = 0; row < length; row++) {
      rows[count] = row;
      count += (validity![row >> 3]! >> (row & 7)) & 1;
    }
  }
  return { vector: child ?? vector, count, rows: count < rows.length ? rows : undefined };
}

function countListLevels({ length, offsets, validity }: Vector): number {
  let count = 0;
  for (let row = 0; row < length; row++) count += (isValid(validity, row) && offsets![row + 1]! - offsets![row]!) || 1;
  return count;
}

function isValid(validity: Uint8Array | undefined, row: number): boolean {
  return validity === undefined || (validity[row >> 3]! & (1 << (row & 7))) !== 0;
}

function writeWithLength(out: GrowingBytes, write: () => void): void {
  out.reserve(4);
  const start = (out.length += 4);
  write();
  out.view.setInt32(start - 4, out.length - start, true);
}
