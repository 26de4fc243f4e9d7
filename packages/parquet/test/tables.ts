// Seeded tables whose columns differ in all that the encoder branches on: NULLs, runs, repeats and batch sizes.
import type { Batch, Column } from '@querybasket/core';
import fc from 'fast-check';
import { SAMPLES, SCALAR_TYPES, batchOf, jsonOf, type Sample } from '../../core/test/values-samples.js';

export interface Table {
  columns: Column[];
  /** Column by column. */
  raws: unknown[][];
  batches: Batch[];
}

type Cell = Sample | null;

const whole = (raw: number | bigint): Sample => ({ raw, text: String(raw) });
const text = (raw: string): Sample => ({ raw, text: raw });
const bytes = (...raw: number[]): Sample => ({ raw: Uint8Array.from(raw), text: Buffer.from(raw).toString('hex') });

/** Around the length at which statistics are cut. */
const LONG_TEXTS = ['a', 'é', '€', '😀', '\ud7ff', '\uffff', '\u007f', '\u{10ffff}'].flatMap((character) =>
  [0, 1, 61, 63].map((before) => text('z'.repeat(before) + character.repeat(before > 60 ? 2 : 200))),
);
const LONG_BYTES = [64, 65, 200].flatMap((length) =>
  [0, 0xfe].map((first) => bytes(first, ...Array(length - 1).fill(0xff))),
);
const EXTRA: Record<string, Sample[]> = { text: LONG_TEXTS, bytes: LONG_BYTES };

const POOLS: Record<string, Sample[]> = Object.fromEntries(
  SCALAR_TYPES.map((type) => [
    type,
    [...fc.sample<Sample>(SAMPLES[type], { seed: 1, numRuns: 100 }), ...(EXTRA[type] ?? [])],
  ]),
);
for (const digits of [2, 9, 10, 18, 19, 27, 36]) {
  const most = 10n ** BigInt(digits) - 1n;
  POOLS[`decimal(${digits},0)`] = fc.sample(fc.bigInt(-most, most), { seed: 1, numRuns: 100 }).map(whole);
}

/** Gives whole numbers below a limit. */
function createRandom(seed: number) {
  let state = seed * 7919 + 1;
  return (limit: number) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * limit);
}

export function buildTable(columns: Column[], cells: Cell[][], nextBatchRows: () => number): Table {
  const batches = [];
  for (let start = 0, rowCount = cells[0]!.length; start < rowCount;) {
    const length = Math.min(nextBatchRows(), rowCount - start);
    const rows = Array.from({ length }, (_, row) => cells.map((column) => column[start + row]?.text ?? null));
    batches.push(batchOf(columns, rows));
    start += length;
  }
  return { columns, batches, raws: cells.map((column) => column.map((cell) => cell && cell.raw)) };
}

/** A column of each type, and a list of each. */
export function randomTable(seed: number): Table {
  const random = createRandom(seed);
  const pick = <Item>(items: Item[]) => items[random(items.length)]!;
  const rowCount = 1 + random(pick([9, 80, 400]));
  const withNulls = (next: () => Cell) => {
    const percent = pick([0, 0, 0, 2, 50, 95, 100]);
    return () => (random(100) < percent ? null : next());
  };
  const fillColumn = (next: () => Cell) => {
    const longestRun = pick([1, 1, 12, 120]);
    const cells: Cell[] = [];
    while (cells.length < rowCount) cells.push(...Array(1 + random(longestRun)).fill(next()));
    return cells.slice(0, rowCount);
  };
  const columns: Column[] = [];
  const cells = Object.entries(POOLS).flatMap(([type, pool]) => {
    const chosen = Array.from({ length: pick([1, 2, 5, 300]) }, () => pick(pool));
    const nextItem = withNulls(() => pick(chosen));
    const longestList = pick([0, 3, 3, 10]);
    const nextList = () => listOf(type, Array.from({ length: random(longestList + 1) }, nextItem));
    columns.push(...([type, `list<${type}>`].map((name) => ({ name, type: name })) as Column[]));
    return [fillColumn(withNulls(() => pick(chosen))), fillColumn(withNulls(nextList))];
  });
  const mostBatchRows = pick([7, 100, 1000]);
  return buildTable(columns, cells, () => random(mostBatchRows + 1));
}

/** The first `repeating` rows have few values, and the rest have too many for a dictionary. */
export function outgrowingTable(seed: number, repeating: number, rowCount: number, batchRows: number): Table {
  const random = createRandom(seed);
  const makers: Record<string, (key: number) => Sample> = {
    bool: (key) => ({ raw: key % 3 === 0, text: String(key % 3 === 0) }),
    int16: (key) => whole((key << 16) >> 16),
    int32: (key) => whole(key),
    uint64: (key) => whole(BigInt.asUintN(64, BigInt(key) * 0x1_0000_0003n)),
    float64: (key) => whole(key / 8),
    'decimal(9,0)': (key) => whole(BigInt(key)),
    'decimal(18,0)': (key) => whole(BigInt(key) * 1_000_003n),
    'decimal(30,0)': (key) => whole(BigInt(key) * 10n ** 20n),
    text: (key) => text(`${key}é`.repeat(key % 100 === 0 ? 30 : 1)),
    'list<int32>': (key) => listOf('int32', [whole(key), null, whole(~key)].slice(0, key & 3)),
  };
  const cells = Object.values(makers).map((make) => {
    const nullsFrom = random(rowCount * 2);
    return Array.from({ length: rowCount }, (_, row) =>
      row > nullsFrom && random(10) === 0 ? null : make(row < repeating ? random(600) - 300 : random(2e6) - 1e6),
    );
  });
  const columns = Object.keys(makers).map((type) => ({ name: type, type })) as Column[];
  return buildTable(columns, cells, () => batchRows);
}

function listOf(type: string, items: Cell[]): Sample {
  return {
    raw: items.map((item) => item && item.raw),
    text: `[${items.map((item) => (item ? jsonOf(type, item) : 'null')).join()}]`,
  };
}
