import { BatchBuilder, type ColumnType } from '@querybasket/core/internal';
import { binaryArrayDecoder, textArrayDecoder } from './arrays.js';
import { DECODERS, setDate, setWord, setWords, type CellDecoder } from './cells.js';
import { malformedRow } from './errors.js';
import type { RowHandler } from './frames.js';
import { setDecimal } from './numeric.js';
import type { PgType } from './types.js';

const COPY_SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0', 'latin1');
const COPY_HEADER_BYTES = COPY_SIGNATURE.length + 8;
const COPY_TRAILER = -1;

// The commonest decoders are called by name, so that V8 inlines them. A call through a table is never inlined.
const [OTHER, BYTES, WORD, WORDS, DECIMAL, DATE] = [0, 1, 2, 3, 4, 5] as const;
const KINDS: Record<string, number> = {
  text: BYTES,
  bytes: BYTES,
  int32: WORD,
  float32: WORD,
  int64: WORDS,
  float64: WORDS,
  date: DATE,
};

/** Decodes rows into batches. A row of a binary COPY and a DataRow message have the same layout. */
export class RowDecoder {
  readonly batch: BatchBuilder;
  private readonly kinds: Uint8Array;
  private readonly decoders: readonly CellDecoder[];
  private headerDue: boolean;

  constructor(columns: readonly { type: ColumnType; source: PgType }[], batchRows: number, copy: boolean) {
    this.batch = new BatchBuilder(columns, batchRows);
    this.kinds = Uint8Array.from(columns, ({ type, source }) => kindOf(type, source));
    this.decoders = columns.map(({ source }) => decoderOf(source));
    this.headerDue = copy;
  }

  /** Asks for a pause when the batch is full. */
  readonly onRow: RowHandler = (bytes, view, start, end) => {
    let at = this.headerDue ? this.skipHeader(bytes, start) : start;
    if (at === end) return false;
    const { batch, kinds } = this;
    const count = view.getInt16(at);
    if (count === COPY_TRAILER) return false;
    if (count !== kinds.length) throw malformedRow();
    at += 2;
    const row = batch.addRow();
    const { vectors } = batch;
    for (let column = 0; column < count; column++) {
      const builder = vectors[column]!;
      const length = view.getInt32(at);
      at += 4;
      if (length < 0) {
        builder.setNull(row);
        continue;
      }
      const kind = kinds[column];
      if (kind === BYTES) builder.setBytes(row, bytes, at, at + length);
      else if (kind === WORD) setWord(builder, row, view, at);
      else if (kind === WORDS) setWords(builder, row, view, at);
      else if (kind === DECIMAL) setDecimal(builder, row, view, at);
      else if (kind === DATE) setDate(builder, row, bytes, view, at);
      else this.decoders[column]!(builder, row, bytes, view, at, at + length);
      at += length;
    }
    if (at !== end) throw malformedRow();
    return batch.isFull();
  };

  private skipHeader(bytes: Buffer, start: number): number {
    if (!COPY_SIGNATURE.equals(bytes.subarray(start, start + COPY_SIGNATURE.length))) throw malformedRow();
    this.headerDue = false;
    return start + COPY_HEADER_BYTES + bytes.readUInt32BE(start + COPY_HEADER_BYTES - 4);
  }
}

function kindOf(type: ColumnType, { encoding = 'text', delimiter }: PgType): number {
  if (delimiter) return OTHER;
  return type.startsWith('decimal(') ? DECIMAL : (KINDS[encoding] ?? OTHER);
}

function decoderOf({ encoding, delimiter }: PgType): CellDecoder {
  if (!delimiter) return DECODERS[encoding ?? 'text'];
  return encoding ? binaryArrayDecoder(encoding) : textArrayDecoder(delimiter);
}
