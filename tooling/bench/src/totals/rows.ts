import type { Totals } from '../scenario.js';

/** Decimals come as strings, and lose their point. */
export async function rowTotals(source: AsyncIterable<unknown>, columns: readonly string[]): Promise<Totals> {
  let rows = 0;
  const sums = columns.map(() => 0n);
  for await (const row of source as AsyncIterable<Record<string, string | number | bigint>>) {
    rows++;
    for (let index = 0; index < columns.length; index++) {
      const value = row[columns[index]!]!;
      sums[index]! += BigInt(typeof value === 'string' ? value.replace('.', '') : value);
    }
  }
  return { rows: String(rows), ...Object.fromEntries(columns.map((column, index) => [column, String(sums[index])])) };
}
