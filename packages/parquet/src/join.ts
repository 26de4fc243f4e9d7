import { QueryBasketError, messageOf } from '@querybasket/core/internal';
import * as thrift from './thrift.js';

const MAGIC = Buffer.from('PAR1');
/** The footer's length, then the magic. */
const TRAILER_BYTES = 8;

// Field ids from parquet.thrift.
const FILE = { schema: 2, rowCount: 3, rowGroups: 4 };
const ROW_GROUP = { columns: 1, offset: 5, ordinal: 7 };
const CHUNK = { offset: 2, metadata: 3, pageIndexes: [4, 5, 6, 7] };
const CHUNK_METADATA = { dataPage: 9, dictionaryPage: 11, compressedSize: 7 };

interface Part {
  footer: thrift.Struct;
  rowCount: number;
  /** Their offsets are already those of the joined file. */
  rowGroups: Uint8Array[];
  pages: Uint8Array;
}

/**
 * One file from several that this package wrote. Pages are copied as they are, and only the footers are merged,
 * so it holds one part at a time and a little metadata for each row group.
 */
export async function* joinFiles(files: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let footer: thrift.Struct | undefined;
  const rowGroups: Uint8Array[] = [];
  let rowCount = 0;
  let pageBytes = 0;
  for await (const file of files) {
    const part = readPart(file, pageBytes);
    if (!footer) yield MAGIC;
    footer ??= part.footer;
    if (Buffer.compare(footer.get(FILE.schema)!.value, part.footer.get(FILE.schema)!.value) !== 0) {
      throw damaged('its columns differ from those of the first');
    }
    rowGroups.push(...part.rowGroups);
    rowCount += part.rowCount;
    pageBytes += part.pages.length;
    yield part.pages;
  }
  if (!footer) throw damaged('there is none');
  footer.set(FILE.rowCount, { type: thrift.I64, value: thrift.encodeInteger(rowCount) });
  footer.set(FILE.rowGroups, { type: thrift.LIST, value: thrift.encodeStructList(rowGroups) });
  const encoded = thrift.encodeStruct(footer);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(encoded.length);
  yield Buffer.concat([encoded, length, MAGIC]);
}

function readPart(file: Uint8Array, shift: number): Part {
  try {
    const trailer = Buffer.from(file.subarray(-TRAILER_BYTES));
    const footerStart = file.length - TRAILER_BYTES - trailer.readUInt32LE();
    if (!MAGIC.equals(trailer.subarray(4)) || footerStart < MAGIC.length) throw new RangeError('it has no footer');
    // A copy, or the footer would keep its whole part in memory.
    const footer = thrift.decodeStruct(new Uint8Array(file.subarray(footerStart, -TRAILER_BYTES)));
    let pagesEnd = MAGIC.length;
    const rowGroups = thrift.decodeList(footer.get(FILE.rowGroups)!.value).map((encoded) => {
      const group = thrift.decodeStruct(encoded);
      const chunks = thrift.decodeList(group.get(ROW_GROUP.columns)!.value).map((chunk) => moveChunk(chunk, shift));
      for (const { end } of chunks) pagesEnd = Math.max(pagesEnd, end);
      group.get(ROW_GROUP.columns)!.value = thrift.encodeStructList(chunks.map(({ moved }) => moved));
      moveOffset(group, ROW_GROUP.offset, shift);
      // Only encryption needs it, and it stops at 32,767.
      group.delete(ROW_GROUP.ordinal);
      return thrift.encodeStruct(group);
    });
    return {
      footer,
      rowGroups,
      rowCount: integerAt(footer, FILE.rowCount),
      pages: file.subarray(MAGIC.length, pagesEnd),
    };
  } catch (cause) {
    throw damaged(messageOf(cause), cause);
  }
}

/** Also gives where the chunk's pages ended before the move. */
function moveChunk(encoded: Uint8Array, shift: number): { moved: Uint8Array; end: number } {
  const chunk = thrift.decodeStruct(encoded);
  const metadata = thrift.decodeStruct(chunk.get(CHUNK.metadata)!.value);
  const start = integerAt(metadata, CHUNK_METADATA.dictionaryPage) || integerAt(metadata, CHUNK_METADATA.dataPage);
  moveOffset(metadata, CHUNK_METADATA.dataPage, shift);
  moveOffset(metadata, CHUNK_METADATA.dictionaryPage, shift);
  moveOffset(chunk, CHUNK.offset, shift);
  chunk.get(CHUNK.metadata)!.value = thrift.encodeStruct(metadata);
  // These optional indexes lie after the pages and hold offsets of their own, so they are left behind.
  for (const id of CHUNK.pageIndexes) chunk.delete(id);
  return { moved: thrift.encodeStruct(chunk), end: start + integerAt(metadata, CHUNK_METADATA.compressedSize) };
}

/** An offset of 0 means none. */
function moveOffset(struct: thrift.Struct, id: number, shift: number): void {
  const offset = integerAt(struct, id);
  if (offset > 0) struct.get(id)!.value = thrift.encodeInteger(offset + shift);
}

function integerAt(struct: thrift.Struct, id: number): number {
  const field = struct.get(id);
  return field ? thrift.decodeInteger(field.value) : 0;
}

function damaged(fault: string, cause?: unknown): QueryBasketError {
  return new QueryBasketError('OUTPUT_DAMAGED', `A Parquet part cannot be joined: ${fault}.`, {
    remedy: 'Extract again with --overwrite.',
    cause,
  });
}
