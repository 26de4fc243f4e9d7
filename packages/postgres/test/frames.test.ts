import { toRows } from '@querybasket/core/dialect-kit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Frames } from '../src/protocol/frames.js';
import { RowDecoder } from '../src/values/rows.js';
import { BUILT_IN_TYPES } from '../src/values/types.js';

const COLUMNS = [
  { name: 'id', type: 'int64', source: BUILT_IN_TYPES.get(20)! },
  { name: 'body', type: 'text', source: BUILT_IN_TYPES.get(25)! },
] as const;
const HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');

const int32 = (value: number) => Buffer.from(Int32Array.of(value).buffer).reverse();
const cell = (bytes: Buffer | null) => (bytes ? [int32(bytes.length), bytes] : [int32(-1)]);

function message(kind: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(kind), int32(body.length + 4), body]);
}

function copyOf(rows: { id: bigint; body: string | null }[]) {
  const tuples = rows.map(({ id, body }) => [
    Buffer.of(0, 2),
    ...cell(Buffer.from(BigInt64Array.of(id).buffer).reverse()),
    ...cell(body === null ? null : Buffer.from(body)),
  ]);
  const data = [...tuples, [Buffer.of(255, 255)]].map((parts, at) => message('d', ...(at ? [] : [HEADER]), ...parts));
  return Buffer.concat([
    ...data.flatMap((row, at) => (at % 3 ? [row] : [row, message('N', Buffer.of(0))])),
    message('c'),
  ]);
}

function decode(bytes: Buffer, sizes: number[], batchRows: number, readEvery: number) {
  const frames = new Frames();
  const decoder = new RowDecoder(COLUMNS, batchRows, true);
  const rows = [];
  const chunks: Buffer[] = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    chunks.push(Buffer.from(bytes.subarray(at, (at += sizes[turn % sizes.length]!))));
    frames.push(chunks.at(-1)!);
    if (turn % readEvery > 0 && at < bytes.length) continue;
    for (let stop; (stop = frames.take(decoder.onRow)) !== 'starved';) {
      if (stop === 'paused') rows.push(...toRows(COLUMNS, decoder.finish()));
    }
    // As the socket may, once they have been read.
    if (frames.buffered === 0) for (const chunk of chunks.splice(0)) chunk.fill(0xaa);
  }
  return { rows: [...rows, ...toRows(COLUMNS, decoder.finish())], left: frames.buffered };
}

describe('the row decoder', () => {
  it('gives the same rows wherever chunks end', () => {
    const row = fc.record(
      { id: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), body: fc.option(fc.string({ unit: 'grapheme', maxLength: 80 })) },
      { noNullPrototype: true },
    );
    const sizes = fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 });
    const small = fc.integer({ min: 1, max: 6 });
    fc.assert(
      fc.property(fc.array(row), sizes, small, small, (rows, chunkSizes, batchRows, readEvery) => {
        expect(decode(copyOf(rows), chunkSizes, batchRows, readEvery)).toEqual({ rows, left: 0 });
      }),
      { seed: 2, numRuns: 400 },
    );
  });

  it('refuses a row whose lengths do not add up', () => {
    const bytes = copyOf([{ id: 1n, body: 'abc' }]);
    bytes[bytes.indexOf('abc') - 1] = 2;
    expect(() => decode(bytes, [7], 5, 1)).toThrow(/does not match/);
  });
});
