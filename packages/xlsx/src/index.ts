import type { Format } from '@querybasket/core';
import { SHEET_LIMITS } from './limits.js';
import { packRows, unpackRows } from './packed-rows.js';
import { readRows } from './rows.js';

/** An Excel workbook of one sheet, as the `format` of an extract. The library that writes it loads at first use. */
export function xlsx(): Format {
  return {
    name: 'xlsx',
    extension: '.xlsx',
    maxRows: SHEET_LIMITS.dataRows,
    recipe: { module: import.meta.url },
    async *encode(columns, batches) {
      yield* (await import('./workbook.js')).writeWorkbook(columns, readRows(columns, batches));
    },
    encodeForJoin: (columns, batches) => packRows(readRows(columns, batches)),
    async *join(columns, parts) {
      yield* (await import('./workbook.js')).writeWorkbook(columns, unpackRows(parts));
    },
  };
}

export default xlsx;
