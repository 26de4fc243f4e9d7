import { borrowBytes, parseLayout, type Column, type ScalarType, type Vector } from '@querybasket/core/sink-kit';
import type { Codec } from '../codecs.js';
import type { ColumnChunk } from '../footer.js';
import { findPath, findStorage, PHYSICAL, type Storage } from '../schema.js';
import { encodeStruct, type Struct } from '../thrift.js';
import { BooleanEncoder } from './booleans.js';
import { GrowingBytes } from './buffers.js';
import type { Dictionary, ValueEncoder } from './encoder.js';
import { findPresent, Levels } from './levels.js';
import { NumberEncoder } from './numbers.js';
import { writeRuns } from './runs.js';
import { BytesEncoder, WideDecimalEncoder } from './spans.js';

// Enums of parquet.thrift.
const PAGE = { data: 0, dictionary: 2 };
const ENCODING = { plain: 0, runs: 3, dictionary: 8 };

/** A page ends with the batch that takes it past either. */
const PAGE_VALUES = 32_768;
const PAGE_BYTES = 256 * 1024;

/**
 * Writes one column of one row group. It begins with a dictionary, and goes on in plain encoding from the batch that
 * does not fit.
 */
export class ChunkWriter {
  private readonly storage: Storage;
  private readonly encoder: ValueEncoder<unknown>;
  private dictionary: Dictionary<unknown> | undefined;
  private readonly levels: Levels;
  /** The open page's dictionary indexes, or its plain values. */
  private readonly pending = new GrowingBytes();
  private dictionaryPage: Uint8Array | undefined;
  private readonly dataPages: Uint8Array[] = [];
  private indexPageCount = 0;
  private plainPageCount = 0;
  private levelCount = 0;
  private presentCount = 0;
  private uncompressedBytes = 0;

  constructor(
    private readonly column: Column,
    private readonly codec: Codec,
  ) {
    const { element } = parseLayout(column.type);
    const type = element ?? (column.type as ScalarType);
    this.storage = findStorage(type);
    this.encoder = createEncoder(column.name, type, this.storage);
    this.dictionary = this.encoder.dictionary;
    this.levels = new Levels(element !== undefined);
  }

  add(vector: Vector): void {
    const { encoder, levels, pending } = this;
    const present = findPresent(vector);
    const values = encoder.read(present);
    if (!this.addIndexes(values, present.count)) {
      encoder.observe(values);
      encoder.writePlain(pending, values);
    }
    levels.add(vector, present);
    this.presentCount += present.count;
    if (levels.count >= PAGE_VALUES || pending.length >= PAGE_BYTES) this.endDataPage();
  }

  /** `offset` is where its pages will lie in the row group. */
  finish(offset: number): { chunk: ColumnChunk; pages: Uint8Array[] } {
    this.endDictionary();
    this.endDataPage();
    this.pending.release();
    const { dictionaryPage, dataPages } = this;
    const hasDictionary = dictionaryPage !== undefined;
    const pages = hasDictionary ? [dictionaryPage, ...dataPages] : dataPages;
    const pageCounts = [
      { field_1: PAGE.dictionary, field_2: ENCODING.plain, field_3: Number(hasDictionary) },
      { field_1: PAGE.data, field_2: ENCODING.dictionary, field_3: this.indexPageCount },
      { field_1: PAGE.data, field_2: ENCODING.plain, field_3: this.plainPageCount },
    ];
    const chunk = {
      physicalType: this.storage.physical,
      encodings: [ENCODING.plain, ENCODING.runs, ...(hasDictionary ? [ENCODING.dictionary] : [])],
      path: findPath(this.column),
      codec: this.codec.id,
      valueCount: this.levelCount,
      uncompressedBytes: this.uncompressedBytes,
      compressedBytes: pages.reduce((sum, page) => sum + page.length, 0),
      dictionaryOffset: hasDictionary ? offset : undefined,
      dataOffset: offset + (dictionaryPage?.length ?? 0),
      statistics: this.describeValues(),
      // From these a reader learns whether the dictionary has every value, and so can rule out a row group.
      pageCounts: pageCounts.filter(({ field_3: count }) => count > 0),
    };
    return { chunk, pages };
  }

  /** False where the dictionary has ended, now or earlier. */
  private addIndexes(values: unknown, count: number): boolean {
    const { dictionary, pending } = this;
    if (!dictionary) return false;
    const { length } = pending;
    if (dictionary.lookUp(values, pending.appendShorts(count))) return true;
    pending.length = length;
    this.endDictionary();
    return false;
  }

  private endDictionary(): void {
    const { dictionary, encoder } = this;
    if (!dictionary) return;
    this.endDataPage();
    this.dictionary = undefined;
    if (this.indexPageCount === 0) return;
    const entries = dictionary.entries();
    // So statistics and checks cost nothing for each row.
    encoder.observe(entries);
    const page = new GrowingBytes();
    encoder.writePlain(page, entries);
    const header = { field_1: dictionary.size, field_2: ENCODING.plain };
    this.dictionaryPage = this.sealPage(page, PAGE.dictionary, { field_7: header });
  }

  private endDataPage(): void {
    const { dictionary, encoder, levels, pending } = this;
    const { count } = levels;
    if (count === 0) return;
    const page = new GrowingBytes();
    levels.flush(page);
    if (dictionary) {
      const bits = 32 - Math.clz32(Math.max(dictionary.size - 1, 1));
      page.append(Uint8Array.of(bits));
      writeRuns(page, pending.shorts(), bits);
      this.indexPageCount++;
    } else {
      if (encoder.finishPlain) encoder.finishPlain(page, pending);
      else page.append(pending.content());
      this.plainPageCount++;
    }
    pending.length = 0;
    this.levelCount += count;
    const encoding = dictionary ? ENCODING.dictionary : ENCODING.plain;
    const header = { field_1: count, field_2: encoding, field_3: ENCODING.runs, field_4: ENCODING.runs };
    this.dataPages.push(this.sealPage(page, PAGE.data, { field_5: header }));
  }

  /** Compresses a page, puts its header before it, and releases `page`. */
  private sealPage(page: GrowingBytes, type: number, details: Struct): Uint8Array {
    const compressed = this.codec.compress(page.content());
    const header = encodeStruct({ field_1: type, field_2: page.length, field_3: compressed.length, ...details });
    const sealed = borrowBytes(header.length + compressed.length);
    sealed.set(header);
    sealed.set(compressed, header.length);
    this.uncompressedBytes += header.length + page.length;
    page.release();
    return sealed;
  }

  private describeValues(): Struct {
    const bounds = this.encoder.findBounds();
    return {
      // As in other writers, an empty list counts as a NULL of its elements.
      field_3: BigInt(this.levelCount - this.presentCount),
      field_5: bounds?.max,
      field_6: bounds?.min,
      field_7: bounds?.maxIsExact,
      field_8: bounds?.minIsExact,
      field_9: bounds?.nanCount,
    };
  }
}

function createEncoder(columnName: string, type: ScalarType, { physical, length }: Storage): ValueEncoder<unknown> {
  if (physical === PHYSICAL.boolean) return new BooleanEncoder();
  if (physical === PHYSICAL.byteArray) return new BytesEncoder(columnName, type !== 'bytes');
  if (physical === PHYSICAL.fixedBytes) return new WideDecimalEncoder(length!);
  return new NumberEncoder(type, physical);
}
