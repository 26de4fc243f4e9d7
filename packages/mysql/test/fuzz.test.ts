import { QueryBasketError, toRows } from '@querybasket/core/dialect-kit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FLAG, TYPE, type Field } from '../src/protocol/packets.js';
import { RowDecoder } from '../src/values/rows.js';
import { toColumn } from '../src/values/types.js';

const FIELDS = Object.entries(TYPE).flatMap(([name, type]) =>
  [0, FLAG.unsigned].map((flags) => ({ name, type, flags, length: 12, decimals: 2, charset: 45 }) as Field),
);

const bytes = fc.oneof(
  fc.uint8Array({ maxLength: 14, size: 'max' }),
  fc.uint8Array({ maxLength: 12, max: 13 }),
  fc.stringMatching(/^-?\d{0,11}\.?\d{0,3}$/).map((numeral) => Buffer.from(numeral)),
);
/** With its true length in front, or as it is. */
const cell = fc.oneof(
  bytes,
  bytes.map((value) => Buffer.of(value.length, ...value)),
);

it.each(FIELDS)('any bytes as $name with flags $flags give a row or one of our errors', (field) => {
  const columns = [toColumn(field)];
  let decoded = 0;
  const property = fc.property(cell, (value) => {
    const row = Buffer.of(0, 0, ...value);
    const decoder = new RowDecoder([field], columns, 10, 0);
    let batch;
    try {
      decoder.onRow.row(row, 0, row.length);
      batch = decoder.finish();
    } catch (error) {
      if (error instanceof QueryBasketError) return;
      throw error;
    }
    expect(toRows(columns, batch)).toHaveLength(1);
    decoded++;
  });
  fc.assert(property, { seed: 3, numRuns: 400 });
  expect(decoded).toBeGreaterThan(5);
});
