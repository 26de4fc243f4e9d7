import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DataType, RecordBatchReader, type RecordBatch, type Vector } from 'apache-arrow';
import type { Totals } from '../scenario.js';

/**
 * As apache-arrow reads the directory's Arrow files. A decimal counts as its digits without the point, and bytes as
 * their length. The `cents` columns have two decimal places, but may be doubles, text or wider decimals.
 */
export async function arrowTotals(
  directory: string,
  columns: readonly string[],
  cents: readonly string[] = [],
): Promise<Totals> {
  let rows = 0;
  const sums = columns.map(() => 0n);
  for await (const batch of arrowBatches(directory)) {
    rows += batch.numRows;
    for (const [index, column] of columns.entries())
      sums[index]! += sum(batch.getChild(column)!, cents.includes(column));
  }
  return { rows: String(rows), ...Object.fromEntries(columns.map((column, index) => [column, String(sums[index])])) };
}

/** One batch at a time, because a file may be larger than any buffer. */
export async function* arrowBatches(directory: string): AsyncGenerator<RecordBatch> {
  for (const name of (await readdir(directory)).sort()) {
    if (!name.endsWith('.arrow')) continue;
    const file = await open(join(directory, name));
    try {
      yield* await RecordBatchReader.from(file);
    } finally {
      await file.close();
    }
  }
}

function sum(vector: Vector, inCents: boolean): bigint {
  let total = 0n;
  if (DataType.isDecimal(vector.type)) {
    // Reading the two halves in place is many times quicker than Arrow's accessor.
    const words = vector.data[0]!.values as Uint32Array;
    const halves = new BigInt64Array(words.buffer, words.byteOffset, vector.length * 2);
    for (let at = 0; at < halves.length; at += 2) total += BigInt.asUintN(64, halves[at]!) + (halves[at + 1]! << 64n);
    if (inCents) total /= 10n ** BigInt(vector.type.scale - 2);
  } else if (inCents) {
    for (const value of vector) total += BigInt(Math.round(Number(value) * 100));
  } else if (DataType.isBinary(vector.type)) {
    for (const value of vector) total += BigInt((value as Uint8Array).length);
  } else {
    for (const value of vector.toArray() as Iterable<number | bigint>) total += BigInt(value);
  }
  return total;
}
