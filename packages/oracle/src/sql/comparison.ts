import type { Comparison, DescribedColumn, KeyCodec } from '@querybasket/core/dialect-kit';
import { isStorableDate } from './parameters.js';
import type { Server } from '../connect/server.js';
import { quoteNationalText, quoteText, timestampLiteral } from './syntax.js';
import { isNumber, isText, isTime, isZoned, timeAsText } from '../values/types.js';

const LITERAL_BYTES = 4_000;
/** The driver gives U+FFFD for bytes that are no character, clients stop at a NUL, and redaction gives one blank. */
const CHANGED_ON_THE_WAY = /[\0\ufffd]|^ $/;

const numberKey: KeyCodec = {
  toText: (expression) => `TO_CHAR(${expression}, 'TM9', 'NLS_NUMERIC_CHARACTERS=''.,''')`,
  literal: (text) => (/^-?\d*\.?\d+(E[+-]\d+)?$/.test(text) ? text : undefined),
};

const rawKey: KeyCodec = {
  toText: (expression) => `RAWTOHEX(${expression})`,
  literal: (text) => `HEXTORAW(${quoteText(text)})`,
};

/** A literal of the other character set would convert the column, whose order there is not the same. */
function textKey(native: string): KeyCodec {
  const quote = native.startsWith('N') ? quoteNationalText : quoteText;
  return {
    // A bare column may be redacted in part or at random, which would disorder boundaries. An expression is redacted
    // whole.
    toText: (expression) => `SUBSTR(${expression}, 1)`,
    literal: (text) =>
      CHANGED_ON_THE_WAY.test(text) || Buffer.byteLength(quote(text)) > LITERAL_BYTES ? undefined : quote(text),
  };
}

/** A DATE compared with a TIMESTAMP is converted, which hides its index. */
function timeKey(native: string): KeyCodec {
  return {
    toText: (expression) => timeAsText(expression, native),
    literal(text): string | undefined {
      if (!isStorableDate(text)) return undefined;
      return native === 'DATE' ? `CAST(${timestampLiteral(text)} AS DATE)` : timestampLiteral(text);
    },
  };
}

const itself = (expression: string): string[] => [expression];

export function compare({ native }: DescribedColumn, server: Server): Comparison {
  if (isNumber(native)) return { sortable: true, key: numberKey, exactOrder: itself };
  if (native === 'RAW') return { sortable: true, key: rawKey, exactOrder: itself };
  if (isText(native)) return compareText(native, server);
  if (isTime(native)) {
    const withZone = (expression: string): string[] => [expression, `TO_CHAR(${expression}, 'TZR')`];
    const keepsZone = isZoned(native) && !native.includes('LOCAL');
    return { sortable: true, key: timeKey(native), exactOrder: keepsZone ? withZone : itself };
  }
  // Oracle keeps one NaN and no negative zero, so equal floats are identical.
  return /^(BINARY_|BOOLEAN|INTERVAL|U?ROWID)/.test(native)
    ? { sortable: true, exactOrder: itself }
    : { sortable: false };
}

/** Under a linguistic NLS_SORT, ORDER BY follows it while `<` need not, and long values sort by their start alone. */
function compareText(native: string, { binarySort, columnCollations }: Server): Comparison {
  const byBytes = (expression: string): string[] => [`${expression} COLLATE BINARY`];
  return {
    sortable: true,
    key: binarySort ? textKey(native) : undefined,
    exactOrder: columnCollations ? byBytes : binarySort ? itself : undefined,
  };
}
