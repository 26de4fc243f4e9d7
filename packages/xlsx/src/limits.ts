import { QueryBasketError, type Column } from '@querybasket/core';

/** Excel's limits. It truncates a file that passes one, or refuses to open it. */
export const SHEET_LIMITS = {
  /** The header takes one more. */
  dataRows: 1_048_575,
  columns: 16_384,
  /** In UTF-16 code units, as JavaScript also counts. */
  cellCharacters: 32_767,
} as const;

export function assertColumnsFit(columns: readonly Column[]): void {
  if (columns.length === 0) {
    throw new QueryBasketError('UNSUPPORTED', 'A sheet cannot hold a result with no columns.', {
      remedy: 'Select at least one column.',
    });
  }
  if (columns.length > SHEET_LIMITS.columns) {
    throw new QueryBasketError(
      'LIMIT_EXCEEDED',
      `The result has ${formatCount(columns.length)} columns, and a sheet holds at most ${formatCount(SHEET_LIMITS.columns)}.`,
      { remedy: 'Select fewer columns, or choose another format.' },
    );
  }
  for (const [index, { name }] of columns.entries()) {
    if (name.length > SHEET_LIMITS.cellCharacters)
      throw textTooLong(`The name of column ${index + 1}`, name, 'Give the column a shorter name with AS.');
  }
}

export function textTooLong(subject: string, text: string, remedy: string): QueryBasketError {
  return new QueryBasketError(
    'LIMIT_EXCEEDED',
    `${subject} has ${formatCount(text.length)} characters, and a spreadsheet cell holds at most ${formatCount(SHEET_LIMITS.cellCharacters)}.`,
    { remedy },
  );
}

function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}
