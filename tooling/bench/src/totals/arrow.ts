import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import type { Totals } from '../scenario.js';

/** As apache-arrow reads the directory's Arrow files. A decimal's text is its digits without the point. */
export async function arrowTotals(directory: string, columns: readonly string[]): Promise<Totals> {
  let rows = 0;
  const sums = columns.map(() => 0n);
  for (const file of await readdir(directory)) {
    if (!file.endsWith('.arrow')) continue;
    const table = tableFromIPC(await readFile(join(directory, file)));
    rows += table.numRows;
    for (const [index, column] of columns.entries()) {
      for (const value of table.getChild(column)!) sums[index]! += BigInt(String(value));
    }
  }
  return { rows: String(rows), ...Object.fromEntries(columns.map((column, index) => [column, String(sums[index])])) };
}
