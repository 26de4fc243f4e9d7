import type { Comparison, DescribedColumn, KeyCodec } from '@querybasket/core/dialect-kit';
import { quoteText, typedLiteral } from './syntax.js';
import { parseNative } from '../values/types.js';

const IDENTICAL_WHEN_EQUAL = /^(bit|\w*int|decimal|\w*money|date|time|(small)?datetime2?|uniqueidentifier)$/;
/** Stands for a key that would not come back as the same bytes. */
const UNUSABLE = '\ufffd';

/** Every type is decoded exactly, so a key is selected as it is and no CONVERT style can cut it short. */
const asItIs = (expression: string): string => expression;

export type MaskableColumn = DescribedColumn & { mayBeMasked?: true };

/** The server compares a masked column's true values, but would give boundaries under the mask, and so out of order. */
export function compare(column: MaskableColumn): Comparison {
  return column.mayBeMasked ? { ...compareType(column), key: undefined } : compareType(column);
}

function compareType({ native, collation }: DescribedColumn): Comparison {
  const { base, sizes } = parseNative(native);
  const bounded = sizes[0] !== Infinity;
  // A datetime compared with a datetime2 is converted inexactly, so a boundary has the column's own type.
  const typedKey: KeyCodec = { toText: asItIs, literal: (text) => typedLiteral(text, native) };
  // Comparisons ignore trailing spaces in text and trailing zeros in bytes, so the length breaks those ties.
  const byBytes = (expression: string): string[] => [
    `CAST(${expression} AS varbinary(${bounded ? 8000 : 'max'}))`,
    `DATALENGTH(${expression})`,
  ];

  if (IDENTICAL_WHEN_EQUAL.test(base))
    return { sortable: true, key: typedKey, exactOrder: (expression) => [expression] };
  if (base === 'datetimeoffset') {
    const exactOrder = (expression: string): string[] => [expression, `DATEPART(TZOFFSET, ${expression})`];
    return { sortable: true, key: typedKey, exactOrder };
  }
  if (base === 'real' || base === 'float') return { sortable: true, exactOrder: byBytes };
  if (base.endsWith('binary')) {
    const key: KeyCodec = { toText: asItIs, literal: (hex) => `0x${hex}` };
    return { sortable: true, key: bounded ? key : undefined, exactOrder: byBytes };
  }
  if (base.endsWith('char')) {
    const key = base.startsWith('n') ? unicodeKey : codePageKey(collation?.name);
    return { sortable: true, key: bounded ? key : undefined, exactOrder: byBytes };
  }
  return { sortable: base === 'sql_variant' };
}

/** A literal takes the collation of the column that it is compared with. */
const unicodeKey: KeyCodec = {
  toText: asItIs,
  literal: (text) => (text.includes('\0') ? undefined : quoteText(text)),
};

/**
 * Under a SQL collation, varchar and nvarchar sort differently, so a boundary must stay varchar. A plain literal
 * passes through the database's code page, which only ASCII is sure to survive.
 */
function codePageKey(collation: string | undefined): KeyCodec {
  return {
    toText(expression: string): string {
      const wide = `CAST(${expression} AS nvarchar(max))`;
      const changed = `CAST(CAST(${wide} AS varchar(max)) AS varbinary(max)) <> CAST(${expression} AS varbinary(max))`;
      return `CASE WHEN ${changed} THEN ${quoteText(UNUSABLE)} ELSE ${wide} END`;
    },
    literal(text: string): string | undefined {
      if (text.includes('\0') || text.includes(UNUSABLE)) return undefined;
      if (/^\p{ASCII}*$/u.test(text)) return quoteText(text, '');
      return collation && `CAST(${quoteText(text)} COLLATE ${collation} AS varchar(8000))`;
    },
  };
}
