import type { Comparison, DescribedColumn, KeyCodec } from '@querybasket/core/dialect-kit';
import { quoteText } from './syntax.js';
import { isEnum, withoutModifier } from '../values/types.js';

const asText = (expression: string): string => `(${expression})::text`;
/** JSON's form is ISO 8601 whatever DateStyle says. */
const asIso = (expression: string): string => `(pg_catalog.to_json(${expression}) #>> '{}')`;

function castKey(type: string, toText: KeyCodec['toText'] = asText): [string, KeyCodec] {
  return [type, { toText, literal: (text) => `${quoteText(text)}::${type}` }];
}

/** A literal with no type takes the column's own type and collation. */
const textKey: KeyCodec = { toText: asText, literal: quoteText };
const integerKey: KeyCodec = { toText: asText, literal: (text) => (/^\d+$/.test(text) ? text : quoteText(text)) };

/** Each has one btree operator family for `<`, `=` and ORDER BY, in which NaN and the infinities have a place. */
const KEYS = new Map<string, KeyCodec>([
  ...['int2', 'int4', 'int8'].map((type): [string, KeyCodec] => [type, integerKey]),
  ...['text', 'varchar', 'bpchar', 'name'].map((type): [string, KeyCodec] => [type, textKey]),
  ...['bool', 'numeric', 'float4', 'float8', 'oid', 'uuid', 'time'].map((type) => castKey(type)),
  ...['date', 'timestamp', 'timestamptz'].map((type) => castKey(type, asIso)),
  castKey('bytea', (expression) => `(${quoteText('\\x')} || pg_catalog.encode(${expression}, 'hex'))`),
]);

const OTHER_SORTABLE =
  /^(interval|timetz|money|inet|cidr|macaddr8?|"bit"|varbit|jsonb|tid|xid8|pg_lsn|"char"|tsvector|\w+range|.*\.citext)$/;

/** Types whose equal values are identical. */
const IDENTICAL_WHEN_EQUAL = /^(bool|int\d|oid|uuid|bytea|date|time|timestamp|timestamptz|numeric\(.*\))(\(\d\))?$/;

export function compare({ native }: DescribedColumn): Comparison {
  const type = withoutModifier(native);
  const element = type.replace(/\[\]$/, '');
  const sortable = KEYS.has(element) || OTHER_SORTABLE.test(element) || isEnum(native);
  return {
    sortable,
    key: KEYS.get(type),
    exactOrder(expression: string): string[] {
      if (IDENTICAL_WHEN_EQUAL.test(native)) return [expression];
      // `format` gives the type's own output, where a cast to text may trim it. It gives NULL as the empty string.
      const output = `pg_catalog.format('%s', ${expression}) COLLATE "C"`;
      return [`(${expression}) IS NULL`, output];
    },
  };
}
