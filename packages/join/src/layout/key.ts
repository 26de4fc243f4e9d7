// Stored data depends on everything here: a change needs a new version of the cluster file.
import { crc32 } from 'node:zlib';
import { plainDecimal, textReader, type ColumnType, type Vector } from '@querybasket/core/dialect-kit';
import { getKind } from '../query/types.js';
import { PARTITIONS } from './layout.js';

/** One text for all the values that may be equal: 1, 1.0 and true; 'a' and 'a  '. */
export function canonical(type: ColumnType): (text: string) => string {
  switch (getKind(type)) {
    case 'number':
      return canonicalNumber;
    case 'bool':
      return (text) => (text === 'true' ? '1' : text === 'false' ? '0' : text);
    case 'text':
      return (text) => withoutTrailing(text, ' ');
    default:
      return (text) => text;
  }
}

/** The canonical text of each row's key, its columns divided by NUL. Null where any column is NULL. */
export function keyReader(vectors: readonly Vector[]): (row: number) => string | null {
  const readers = vectors.map(textReader);
  const forms = vectors.map(({ type }) => canonical(type));
  return (row) => {
    let key = '';
    for (let column = 0; column < readers.length; column++) {
      const text = readers[column]!(row);
      if (text === null) return null;
      key += column === 0 ? forms[0]!(text) : `\0${forms[column]!(text)}`;
    }
    return key;
  };
}

export function computePartition(key: string | null): number {
  return key === null ? 0 : crc32(key) % PARTITIONS;
}

export function withoutTrailing(text: string, character: string): string {
  let end = text.length;
  while (text[end - 1] === character) end--;
  return text.slice(0, end);
}

function canonicalNumber(text: string): string {
  if (/^-?[1-9]\d*$/.test(text)) return text;
  const plain = plainDecimal(text) ?? text;
  const short = /^-?\d+\.\d*$/.test(plain) ? withoutTrailing(plain, '0').replace(/\.$/, '') : plain;
  return short === '-0' ? '0' : short;
}
