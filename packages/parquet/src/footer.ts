// A Parquet file is the magic, the pages of each row group, a footer that gives their offsets, and a trailer.
import * as thrift from './thrift.js';

export const MAGIC = Buffer.from('PAR1');
/** The footer's length, then the magic. */
export const TRAILER_BYTES = 8;

// Field ids from parquet.thrift.
const FILE = { schema: 2, rowCount: 3, rowGroups: 4 };
const ROW_GROUP = { columns: 1, rowCount: 3, offset: 5, ordinal: 7 };
const CHUNK = { offset: 2, metadata: 3, pageIndexes: [4, 5, 6, 7] };
const CHUNK_METADATA = { compressedSize: 7, dataPage: 9, dictionaryPage: 11, bloomFilter: [14, 15] };

export interface RowGroup {
  rowCount: number;
  /** Where its pages lie in the file. */
  start: number;
  end: number;
  /** Its entry in a footer. */
  entry: Uint8Array;
}

/** Where the footer starts, in a file of `size` bytes that ends in `trailer`. */
export function footerStart(trailer: Uint8Array, size: number): number {
  const start = MAGIC.equals(trailer.subarray(4)) ? size - TRAILER_BYTES - Buffer.from(trailer).readUInt32LE() : 0;
  if (start < MAGIC.length) throw new RangeError('it does not end in a Parquet footer');
  return start;
}

export class Footer {
  readonly schema: Uint8Array;
  /** Those that have rows. */
  readonly rowGroups: RowGroup[];
  private readonly fields: thrift.Struct;

  constructor(bytes: Uint8Array) {
    // A copy, or the footer would keep its whole file in memory.
    this.fields = thrift.decodeStruct(new Uint8Array(bytes));
    this.schema = required(this.fields, FILE.schema);
    const entries = thrift.decodeList(required(this.fields, FILE.rowGroups));
    this.rowGroups = entries.map(readRowGroup).filter(({ rowCount }) => rowCount > 0);
  }

  /** The footer and trailer of a file like this one that holds other row groups. */
  ending(rowGroups: readonly RowGroup[]): Uint8Array {
    const rowCount = rowGroups.reduce((sum, group) => sum + group.rowCount, 0);
    const footer = thrift.encodeStruct(
      new Map(this.fields)
        .set(FILE.rowCount, { type: thrift.I64, value: thrift.encodeInteger(rowCount) })
        .set(FILE.rowGroups, {
          type: thrift.LIST,
          value: thrift.encodeStructList(rowGroups.map(({ entry }) => entry)),
        }),
    );
    const length = Buffer.alloc(4);
    length.writeUInt32LE(footer.length);
    return Buffer.concat([footer, length, MAGIC]);
  }
}

/** The same row group with its pages at `start`. Optional indexes lie apart from the pages, and are left behind. */
export function moveRowGroup(group: RowGroup, start: number): RowGroup {
  const shift = start - group.start;
  const fields = thrift.decodeStruct(group.entry);
  const chunks = chunksOf(fields).map(({ chunk, metadata }) => {
    moveOffset(metadata, CHUNK_METADATA.dataPage, shift);
    moveOffset(metadata, CHUNK_METADATA.dictionaryPage, shift);
    moveOffset(chunk, CHUNK.offset, shift);
    for (const id of CHUNK_METADATA.bloomFilter) metadata.delete(id);
    for (const id of CHUNK.pageIndexes) chunk.delete(id);
    chunk.get(CHUNK.metadata)!.value = thrift.encodeStruct(metadata);
    return thrift.encodeStruct(chunk);
  });
  fields.get(ROW_GROUP.columns)!.value = thrift.encodeStructList(chunks);
  moveOffset(fields, ROW_GROUP.offset, shift);
  // Only encryption needs it, and it stops at 32,767.
  fields.delete(ROW_GROUP.ordinal);
  return { rowCount: group.rowCount, start, end: group.end + shift, entry: thrift.encodeStruct(fields) };
}

function readRowGroup(entry: Uint8Array): RowGroup {
  const fields = thrift.decodeStruct(entry);
  const group = { rowCount: integerAt(fields, ROW_GROUP.rowCount), start: Infinity, end: 0, entry };
  for (const { metadata } of chunksOf(fields)) {
    const start = integerAt(metadata, CHUNK_METADATA.dictionaryPage) || integerAt(metadata, CHUNK_METADATA.dataPage);
    group.start = Math.min(group.start, start);
    group.end = Math.max(group.end, start + integerAt(metadata, CHUNK_METADATA.compressedSize));
  }
  return group;
}

function chunksOf(rowGroup: thrift.Struct): { chunk: thrift.Struct; metadata: thrift.Struct }[] {
  return thrift.decodeList(required(rowGroup, ROW_GROUP.columns)).map((encoded) => {
    const chunk = thrift.decodeStruct(encoded);
    return { chunk, metadata: thrift.decodeStruct(required(chunk, CHUNK.metadata)) };
  });
}

/** An offset of 0 means none. */
function moveOffset(struct: thrift.Struct, id: number, shift: number): void {
  const offset = integerAt(struct, id);
  if (offset > 0) struct.get(id)!.value = thrift.encodeInteger(Math.max(offset + shift, 0));
}

function integerAt(struct: thrift.Struct, id: number): number {
  return struct.has(id) ? thrift.decodeInteger(required(struct, id)) : 0;
}

function required(struct: thrift.Struct, id: number): Uint8Array {
  const field = struct.get(id);
  if (!field) throw new RangeError('its footer is incomplete');
  return field.value;
}
