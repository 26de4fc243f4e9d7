// A Parquet file is the magic, the pages of each row group, a footer that gives their offsets, and a trailer.
import { COMPACT_TYPE, decodeStruct, encodeStruct, integerType, type Struct } from './thrift.js';

export const MAGIC = Buffer.from('PAR1');
/** The footer's length, then the magic. */
export const TRAILER_BYTES = 8;

/** What a footer says apart from its row groups. */
export interface FileDescription {
  schema: Struct[];
  keyValues?: Struct[];
  createdBy?: string | Uint8Array;
  columnOrders?: Struct[];
}

/** One column of a row group. Offsets count from the row group's start, so that it can be put anywhere. */
export interface ColumnChunk {
  physicalType: number;
  encodings: number[];
  path: (string | Uint8Array)[];
  codec: number;
  valueCount: number;
  uncompressedBytes: number;
  compressedBytes: number;
  dictionaryOffset?: number;
  dataOffset: number;
  statistics?: Struct;
  pageCounts?: Struct[];
}

export interface RowGroup {
  rowCount: number;
  /** The length of its pages. */
  bytes: number;
  chunks: ColumnChunk[];
}

export interface Footer {
  description: FileDescription;
  /** Those that have rows, each with its place in the file. */
  rowGroups: (RowGroup & { start: number })[];
}

/** Takes row groups in the order of their pages, and keeps only their encoded entries: about 80 bytes a column. */
export class FooterWriter {
  private readonly entries: Uint8Array[] = [];
  private rowCount = 0;
  private offset = MAGIC.length;

  constructor(readonly description: FileDescription) {}

  add({ rowCount, bytes, chunks }: RowGroup): void {
    this.entries.push(
      encodeStruct({
        field_1: chunks.map((chunk) => toChunkStruct(chunk, this.offset)),
        field_2: BigInt(chunks.reduce((sum, chunk) => sum + chunk.uncompressedBytes, 0)),
        field_3: BigInt(rowCount),
        field_5: BigInt(this.offset),
        field_6: BigInt(bytes),
      }),
    );
    this.rowCount += rowCount;
    this.offset += bytes;
  }

  /** The footer and the trailer. */
  finish(): Uint8Array {
    const { schema, keyValues, createdBy, columnOrders } = this.description;
    const { entries } = this;
    // An empty struct is one byte, so the entries can take the place of as many bytes at the end of `head`.
    const head = { field_1: 1, field_2: schema, field_3: BigInt(this.rowCount), field_4: entries.map(() => ({})) };
    const end = encodeStruct(head).length - 1;
    const frame = encodeStruct({ ...head, field_5: keyValues, field_6: createdBy, field_7: columnOrders });
    // The library has no element from which to tell an empty list's type.
    if (entries.length === 0) frame[end - 1] = COMPACT_TYPE.struct;
    const pieces = [frame.subarray(0, end - entries.length), ...entries, frame.subarray(end)];
    const length = Buffer.alloc(4);
    length.writeUInt32LE(pieces.reduce((sum, piece) => sum + piece.length, 0));
    return Buffer.concat([...pieces, length, MAGIC]);
  }
}

/** Where the footer starts, in a file of `size` bytes that ends in `trailer`. */
export function findFooter(trailer: Uint8Array, size: number): number {
  const start = MAGIC.equals(trailer.subarray(4)) ? size - TRAILER_BYTES - Buffer.from(trailer).readUInt32LE() : 0;
  if (start < MAGIC.length) throw new RangeError('it does not end in a Parquet footer');
  return start;
}

/** Reads any writer's footer. Page indexes and Bloom filters lie apart from the pages, and are left behind. */
export function readFooter(bytes: Uint8Array): Footer {
  // A copy, or the footer would keep its whole file in memory.
  const file = decodeStruct(new Uint8Array(bytes));
  const description = {
    schema: required<Struct[]>(file.field_2).map(restoreIntegerType),
    keyValues: unlessEmpty(file.field_5),
    createdBy: file.field_6 as Uint8Array | undefined,
    columnOrders: unlessEmpty(file.field_7),
  };
  const rowGroups = required<Struct[]>(file.field_4).map(readRowGroup);
  return { description, rowGroups: rowGroups.filter(({ rowCount }) => rowCount > 0) };
}

function toChunkStruct(chunk: ColumnChunk, groupStart: number): Struct {
  const metadata = {
    field_1: chunk.physicalType,
    field_2: chunk.encodings,
    field_3: chunk.path,
    field_4: chunk.codec,
    field_5: BigInt(chunk.valueCount),
    field_6: BigInt(chunk.uncompressedBytes),
    field_7: BigInt(chunk.compressedBytes),
    field_9: BigInt(groupStart + chunk.dataOffset),
    field_11: chunk.dictionaryOffset === undefined ? undefined : BigInt(groupStart + chunk.dictionaryOffset),
    field_12: chunk.statistics,
    field_13: chunk.pageCounts,
  };
  // The offset in field 2 is required but deprecated, and 0 is what the format asks for.
  return { field_2: 0n, field_3: metadata };
}

function readRowGroup(group: Struct): Footer['rowGroups'][number] {
  const chunks = required<Struct[]>(group.field_1).map((chunk) => readChunk(required(chunk.field_3)));
  let [start, end] = [Infinity, 0];
  for (const { dictionaryOffset, dataOffset, compressedBytes } of chunks) {
    start = Math.min(start, dictionaryOffset ?? dataOffset);
    end = Math.max(end, (dictionaryOffset ?? dataOffset) + compressedBytes);
  }
  for (const chunk of chunks) {
    chunk.dataOffset -= start;
    if (chunk.dictionaryOffset !== undefined) chunk.dictionaryOffset -= start;
  }
  return { rowCount: Number(required(group.field_3)), start, bytes: end - start, chunks };
}

function readChunk(metadata: Struct): ColumnChunk {
  return {
    physicalType: required(metadata.field_1),
    encodings: required(metadata.field_2),
    path: required(metadata.field_3),
    codec: required(metadata.field_4),
    valueCount: Number(required(metadata.field_5)),
    uncompressedBytes: Number(required(metadata.field_6)),
    compressedBytes: Number(required(metadata.field_7)),
    dataOffset: Number(required(metadata.field_9)),
    // Some writers give 0 for none.
    dictionaryOffset: Number(metadata.field_11) || undefined,
    statistics: metadata.field_12 as Struct | undefined,
    pageCounts: unlessEmpty(metadata.field_13),
  };
}

function restoreIntegerType(element: Struct): Struct {
  const integer = (element.field_10 as Struct | undefined)?.field_10 as Struct | undefined;
  if (!integer) return element;
  return { ...element, field_10: integerType(required(integer.field_1), required(integer.field_2)) };
}

function unlessEmpty(list: unknown): Struct[] | undefined {
  return Array.isArray(list) && list.length > 0 ? (list as Struct[]) : undefined;
}

function required<Field>(field: unknown): Field {
  if (field === undefined) throw new RangeError('its footer is incomplete');
  return field as Field;
}
