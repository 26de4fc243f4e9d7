import type { Comparison, DescribedColumn, KeyCodec } from '@querybasket/core/dialect-kit';
import { withoutModifier } from '@querybasket/postgres/internal';
import type { Server } from './server.js';
import { quoteText } from './syntax.js';
import { isText } from './types.js';

const TIMESTAMP_TEXT = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d\.\d{6}) AD$/;
/**
 * Comparisons ignore trailing blanks, and it is not documented that every sort does. Among values with no trailing
 * blank and nothing below a blank, both orders are the same, so only those become boundaries.
 */
const ORDER_DEPENDS_ON_PADDING = / $|[^ -\uffff]/;

const asText = (expression: string): string => `CAST(${expression} AS varchar(65535))`;
const itself = (expression: string): string[] => [expression];

const numberKey: KeyCodec = { toText: asText, literal: (text) => (/^-?\d*\.?\d+$/.test(text) ? text : undefined) };

/** An infinite value may be given no text, and must not pass for NULL. */
function timestampKey(asTimestamp: (expression: string) => string, literal: string): KeyCodec {
  return {
    toText: (expression) =>
      `CASE WHEN ${expression} IS NOT NULL THEN COALESCE(TO_CHAR(${asTimestamp(expression)}, 'YYYY-MM-DD HH24:MI:SS.US BC'), '') END`,
    literal: (text) => (TIMESTAMP_TEXT.test(text) ? text.replace(TIMESTAMP_TEXT, literal) : undefined),
  };
}

/** Equal values of each of these are identical, but for a numeric with no scale. */
const KEYS = new Map<string, KeyCodec>([
  ...['int2', 'int4', 'int8', 'numeric'].map((type): [string, KeyCodec] => [type, numberKey]),
  ['date', timestampKey((expression) => `CAST(${expression} AS timestamp)`, "'$1'::date")],
  ['timestamp', timestampKey((expression) => expression, "'$1 $2'::timestamp")],
  ['timestamptz', timestampKey((expression) => `${expression} AT TIME ZONE 'UTC'`, "'$1 $2+00'::timestamptz")],
  [
    'time',
    { toText: asText, literal: (text): string | undefined => (/^[\d:.]+$/.test(text) ? `'${text}'::time` : undefined) },
  ],
]);

export function compare({ native }: DescribedColumn, server: Server): Comparison {
  if (isText(native)) {
    return {
      sortable: true,
      key: {
        toText: asText,
        literal: (text) => (ORDER_DEPENDS_ON_PADDING.test(text) ? undefined : quoteText(text, server)),
      },
      // The length separates values that differ in trailing blanks, and the digest separates those that differ in case.
      exactOrder: (expression) => [expression, `OCTET_LENGTH(${expression})`, `MD5(${expression})`],
    };
  }
  const key = KEYS.get(withoutModifier(native));
  if (/^(numeric|float[48]|timetz)$/.test(native)) {
    return { sortable: true, key, exactOrder: (expression) => [expression, asText(expression)] };
  }
  return key || /^(bool|varbyte|bytea)$/.test(native)
    ? { sortable: true, key, exactOrder: itself }
    : { sortable: false };
}
