import { unsupported, type DescribedColumn, type NewColumn } from '@querybasket/core/dialect-kit';
import {
  BUILT_IN_TYPES,
  toColumnType,
  formatNativeType,
  chooseSqlType as choosePostgresType,
  type Field,
  type PgType,
} from '@querybasket/postgres/internal';
import type { Server } from './server.js';

/** As in Amazon's own driver, on the plain protocol. As text, a float4 would lack its last digit. */
const READ_IN_BINARY = /^(bool|int[248]|float[48]|timestamp|timestamptz|bytea)$/;

const OWN_TYPES: readonly [number, PgType][] = [
  [1186, { name: 'interval', scalar: 'text' }],
  [1266, { name: 'timetz', scalar: 'text' }],
  [1790, { name: 'refcursor', scalar: 'text' }],
  [3000, { name: 'geometry', scalar: 'text' }],
  [3001, { name: 'geography', scalar: 'text' }],
  [4000, { name: 'super', scalar: 'json' }],
  [6551, { name: 'varbyte', scalar: 'bytes' }],
];

const TYPES: ReadonlyMap<number, PgType> = new Map([
  ...[...BUILT_IN_TYPES]
    .filter(([, { delimiter }]) => delimiter === undefined)
    .map(([oid, type]): [number, PgType] => [
      oid,
      READ_IN_BINARY.test(type.name) ? type : { ...type, encoding: undefined },
    ]),
  ...OWN_TYPES,
]);

const WIDEST_TEXT = 'varchar(65535)';
/** A decimal must have a scale here. Loading one that needs more fails. */
const ANY_DECIMAL = 'numeric(38,16)';

export const isText = (native: string): boolean => /^(varchar|bpchar|text|name)\b/.test(native);

export function getSourceType({ dataTypeID }: Pick<Field, 'dataTypeID'>): PgType {
  return TYPES.get(dataTypeID) ?? { name: `type ${dataTypeID}`, scalar: 'text' };
}

export function toColumn(field: Field): DescribedColumn {
  const source = getSourceType(field);
  const native = formatNativeType(source, field.dataTypeModifier);
  return {
    name: field.name === '?column?' ? '' : field.name,
    type: toColumnType(source, field.dataTypeModifier),
    native,
    // Trailing blanks never count, and a column or a whole database may ignore case, which no result shows.
    ...(isText(native) && { collation: { name: 'default', equality: 'loose' } }),
  };
}

/** The type of a new column. Redshift's `text` is only 256 bytes long, and its bare `numeric` has no fraction. */
export function chooseSqlType({ name, type, like }: NewColumn, { isRedshift }: Server): string {
  if (type.startsWith('list<')) {
    throw unsupported(
      `Column "${name}" is a list, which a Redshift table cannot hold.`,
      'Convert it to JSON text first.',
    );
  }
  if (like && /^(varchar|bpchar)\(\d+\)$/.test(like.native)) return like.native.replace('bpchar', 'char');
  if (type === 'text' || type === 'json') return WIDEST_TEXT;
  if (type === 'bytes' && isRedshift) return 'varbyte(1024000)';
  return type === 'decimal' ? ANY_DECIMAL : choosePostgresType(type);
}
