import type { QueryBasketError } from '@querybasket/core';
import type { Field } from '@querybasket/lookup/internal';

/** One row of an input file. */
export interface Entry {
  /** Its first line, or in a binary file its row, counted from 1. */
  number: number;
  cells: unknown[];
  /** In a text file, as it was written. */
  text?: string;
  /** Why it cannot be read. */
  fault?: QueryBasketError;
}

export interface InputFile {
  fields: Field[];
  entries: AsyncIterable<Entry>;
  unit: 'line' | 'row';
  /** It comes from a spreadsheet whose numbers may have a decimal comma. */
  semicolons?: boolean;
}
