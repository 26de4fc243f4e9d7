import type { Format } from '../../contracts/files.js';
import { QueryBasketError } from '../../errors.js';

/** Called with the rows so far of one output file, so that a result that is too large is not read to its end. */
export function assertRowsFit({ name, maxRows = Infinity }: Pick<Format, 'name' | 'maxRows'>, rows: number): void {
  if (rows <= maxRows) return;
  throw new QueryBasketError(
    'LIMIT_EXCEEDED',
    `The result has more than ${maxRows.toLocaleString('en-US')} rows, which is the most that one ${name} file holds.`,
    { remedy: 'Select fewer rows, write to a directory to get several files, or choose another format.' },
  );
}
