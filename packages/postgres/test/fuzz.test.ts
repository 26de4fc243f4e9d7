import { QueryBasketError, toRows } from '@querybasket/core/dialect-kit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RowDecoder } from '../src/values/rows.js';
import { BUILT_IN_TYPES, toColumnType, formatNativeType } from '../src/values/types.js';

const NUMERIC_12_2 = (12 << 16) + 2 + 4;
const COLUMNS = [...BUILT_IN_TYPES.values()].flatMap((source) =>
  (source.name === 'numeric' ? [-1, NUMERIC_12_2] : [-1]).map((modifier) => ({
    name: formatNativeType(source, modifier),
    type: toColumnType(source, modifier),
    source,
  })),
);

const words = (values: number[]) => Buffer.from(Int32Array.from(values).buffer).swap32();

/** Small words make plausible lengths, counts and array headers, which random bytes seldom do. */
const word = fc.oneof(
  { arbitrary: fc.integer({ min: -1, max: 8 }), weight: 4 },
  { arbitrary: fc.integer(), weight: 1 },
);
const body = fc.oneof(
  fc.uint8Array({ maxLength: 24, size: 'max' }),
  fc.array(word, { maxLength: 12 }).map(words),
  fc.array(word, { maxLength: 4 }).map((element) => words([1, 0, 0, 1, 1, 4 * element.length, ...element])),
);

it.each(COLUMNS)('any bytes as $name give a row or one of our errors', (column) => {
  let decoded = 0;
  const property = fc.property(body, fc.option(word, { freq: 2 }), (cell, falseLength) => {
    const row = Buffer.concat([Buffer.of(0, 1), words([falseLength ?? cell.length]), cell]);
    const decoder = new RowDecoder([column], 10, false);
    let batch;
    try {
      decoder.onRow.row(row, new DataView(row.buffer, row.byteOffset, row.length), 0, row.length);
      batch = decoder.finish();
    } catch (error) {
      if (error instanceof QueryBasketError) return;
      throw error;
    }
    expect(Math.max(falseLength ?? cell.length, 0)).toBe(cell.length);
    expect(toRows([column], batch)).toHaveLength(1);
    decoded++;
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
  expect(decoded).toBeGreaterThan(10);
});
