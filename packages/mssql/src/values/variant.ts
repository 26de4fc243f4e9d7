import { codePageAt } from '../protocol/driver.js';

/** By the wire's type number. */
const BASE_TYPES: Readonly<Record<number, string>> = {
  0x24: 'uniqueidentifier',
  0x28: 'date',
  0x29: 'time',
  0x2a: 'datetime2',
  0x2b: 'datetimeoffset',
  0x30: 'tinyint',
  0x32: 'bit',
  0x34: 'smallint',
  0x38: 'int',
  0x3a: 'smalldatetime',
  0x3b: 'real',
  0x3c: 'money',
  0x3d: 'datetime',
  0x3e: 'float',
  0x6a: 'decimal',
  0x6c: 'decimal',
  0x7a: 'smallmoney',
  0x7f: 'bigint',
  0xa5: 'varbinary',
  0xa7: 'varchar',
  0xad: 'binary',
  0xaf: 'char',
  0xe7: 'nvarchar',
  0xef: 'nchar',
};

/** A sql_variant holds a type, the length of its properties, those properties, and the value (MS-TDS 2.2.5.5.4). */
export function variantContent(bytes: Buffer, at: number): { native: string; start: number; codePage?: string } {
  const base = BASE_TYPES[bytes[at]!];
  if (!base) throw new Error(`a sql_variant has the unknown type ${bytes[at]}`);
  const start = at + 2 + bytes[at + 1]!;
  if (base.endsWith('char')) return { native: base, start, codePage: codePageAt(bytes, at + 2) };
  const sizes = base.endsWith('binary') ? '' : bytes.subarray(at + 2, start).join();
  return { native: sizes ? `${base}(${sizes})` : base, start };
}
