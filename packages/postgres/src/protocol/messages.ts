import { QueryBasketError } from '@querybasket/core/dialect-kit';
import { serialize } from 'pg-protocol';

export type TextRow = (string | null)[];

/** Statements and portals are always the unnamed ones, which a transaction pooler cannot mix up. */
export function parseMessage(sql: string): Buffer {
  if (sql.includes('\0')) {
    throw new QueryBasketError('INVALID_QUERY', 'The SQL holds a NUL character, which PostgreSQL does not allow.', {
      remedy: 'Remove it.',
    });
  }
  return serialize.parse({ text: sql });
}

export function describeMessages(sql: string): Buffer[] {
  return [parseMessage(sql), serialize.describe({ type: 'S' })];
}

/** Runs the statement last parsed. `binary` chooses each result column's format, where pg chooses one for all. */
export function executeMessages(values: TextRow = [], binary: readonly boolean[] = []): Buffer[] {
  const oneFormatBytes = 4;
  const head = serialize.bind({ values }).subarray(0, -oneFormatBytes);
  const bind = Buffer.concat([head], head.length + 2 + 2 * binary.length);
  bind.writeUInt32BE(bind.length - 1, 1);
  bind.writeUInt16BE(binary.length, head.length);
  binary.forEach((format, column) => bind.writeUInt16BE(Number(format), head.length + 2 + 2 * column));
  return [bind, serialize.execute()];
}

export function statementMessages(sql: string, values?: TextRow): Buffer[] {
  return [parseMessage(sql), ...executeMessages(values)];
}

export function textRow(bytes: Buffer, start: number): TextRow {
  let at = start + 2;
  return Array.from({ length: bytes.readUInt16BE(start) }, () => {
    const length = bytes.readInt32BE(at);
    at += 4;
    return length < 0 ? null : bytes.toString('utf8', at, (at += length));
  });
}
