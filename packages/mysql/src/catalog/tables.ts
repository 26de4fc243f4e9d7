import type { Index, Table, TableName } from '@querybasket/core/dialect-kit';
import type { Server } from '../connect/server.js';
import { isTable, readRelation, type Relation } from './sources.js';
import { quoteName } from '../sql/syntax.js';

export interface NamedIndex extends Index {
  name: string;
}

export interface IndexedTable extends Table {
  indexes: NamedIndex[];
}

export async function readTable(server: Server, name: TableName): Promise<IndexedTable | undefined> {
  const relation = await readRelation(server, name);
  if (relation?.kind !== 'table') return undefined;
  const notNull = await server.channel.query(
    `SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE ${isTable(relation.name)} AND IS_NULLABLE = 'NO'`,
  );
  const indexes = await readIndexes(server, relation);
  return { name: relation.name, estimatedRows: relation.estimatedRows, notNull: notNull.flat(), indexes };
}

async function readIndexes({ channel }: Server, { name }: Relation): Promise<NamedIndex[]> {
  const parts = await channel.records(`SHOW INDEX FROM ${name.map(quoteName).join('.')}`);
  const usable = parts.filter((part) => part.Index_type === 'BTREE' && part.Visible !== 'NO' && part.Ignored !== 'YES');
  return [...new Set(usable.map((part) => part.Key_name!))].flatMap((index) => {
    const own = usable.filter((part) => part.Key_name === index);
    // A prefix of a column, or an expression, does not give the column's order.
    const end = own.findIndex((part) => part.Column_name === null || part.Sub_part !== null);
    const columns = own.slice(0, end < 0 ? undefined : end).map((part) => part.Column_name!);
    const primary = index === 'PRIMARY';
    const unique = own[0]!.Non_unique === '0' && end < 0;
    const sorted = own.every((part) => part.Collation === own[0]!.Collation);
    // InnoDB stores rows in the order of the primary key.
    return columns.length > 0 ? [{ name: index, columns, primary, unique, sorted, scattered: !primary }] : [];
  });
}
