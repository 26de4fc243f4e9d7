import { isUtf8 } from 'node:buffer';
import {
  BatchBuilder,
  textSetter,
  writeInt64,
  type Batch,
  type Column,
  type TextSetter,
  type Vector,
} from '@querybasket/core/internal';
import { int32At, setBits, setDate, setDateTime, setShortDecimal, setTime } from './cells.js';
import { malformedReply, unrepresentable } from './errors.js';
import { FLAG, TYPE, type Field } from './packets.js';
import type { RowHandler } from './reply.js';

// How a value lies in a row. From BYTES on, a length comes first.
const [WORD, WORDS, UNSIGNED_WORD, TINY, UNSIGNED_TINY, SHORT, UNSIGNED_SHORT] = [0, 1, 2, 3, 4, 5, 6] as const;
const [BYTES, DECIMAL, NUMERAL, DATE, DATETIME, TIME, BITS] = [7, 8, 9, 10, 11, 12, 13] as const;

const LAYOUTS: Record<number, [signed: number, unsigned?: number]> = {
  [TYPE.tiny]: [TINY, UNSIGNED_TINY],
  [TYPE.short]: [SHORT, UNSIGNED_SHORT],
  [TYPE.year]: [SHORT],
  [TYPE.int24]: [WORD],
  [TYPE.long]: [WORD, UNSIGNED_WORD],
  [TYPE.float]: [WORD],
  [TYPE.longlong]: [WORDS],
  [TYPE.double]: [WORDS],
  [TYPE.decimal]: [DECIMAL],
  [TYPE.date]: [DATE],
  [TYPE.newDate]: [DATE],
  [TYPE.datetime]: [DATETIME],
  [TYPE.timestamp]: [DATETIME],
  [TYPE.time]: [TIME],
  [TYPE.bit]: [BITS],
};

/** Decodes rows of the binary protocol into batches. */
export class RowDecoder {
  private readonly batch: BatchBuilder;
  private readonly layouts: Uint8Array;
  private readonly offsets: Int32Array;
  private readonly numerals: readonly TextSetter[];

  /** `columns` are those of `columnOf`. `zoneOffset` is taken from each TIMESTAMP. */
  constructor(
    fields: readonly Field[],
    private readonly columns: readonly Column[],
    batchRows: number,
    zoneOffset: number,
  ) {
    this.batch = new BatchBuilder(columns, batchRows);
    this.layouts = Uint8Array.from(fields, ({ type, flags }, at) => {
      const [signed, unsigned = signed] = columns[at]!.type === 'decimal' ? [NUMERAL] : (LAYOUTS[type] ?? [BYTES]);
      return flags & FLAG.unsigned ? unsigned : signed;
    });
    this.offsets = Int32Array.from(fields, ({ type }) => (type === TYPE.timestamp ? zoneOffset : 0));
    this.numerals = this.batch.vectors.map(textSetter);
  }

  /** Asks for a pause when the batch is full. */
  readonly onRow: RowHandler = (bytes, start, end) => {
    const { batch, layouts } = this;
    const { vectors } = batch;
    const row = batch.addRow();
    // After a zero byte comes a bitmap of NULLs, whose first two bits are unused.
    let at = start + 1 + ((layouts.length + 9) >> 3);
    for (let column = 0; column < layouts.length; column++) {
      const builder = vectors[column]!;
      const layout = layouts[column]!;
      if (bytes[start + 1 + ((column + 2) >> 3)]! & (1 << ((column + 2) & 7))) builder.setNull(row);
      else if (layout === WORD) {
        builder.int32[row] = int32At(bytes, at);
        at += 4;
      } else if (layout === WORDS) {
        builder.int32[row * 2] = int32At(bytes, at);
        builder.int32[row * 2 + 1] = int32At(bytes, at + 4);
        at += 8;
      } else if (layout < BYTES) at = this.setNarrow(column, row, bytes, at);
      else {
        let length = bytes[at++]!;
        if (length > 250) {
          const width = length === 0xfc ? 2 : length === 0xfd ? 3 : 8;
          length = bytes.readUIntLE(at, Math.min(width, 6));
          at += width;
        }
        const next = at + length;
        if (!(next <= end)) throw malformedReply();
        if (layout === BYTES) builder.setBytes(row, bytes, at, next);
        else if (layout === DATE) setDate(builder, row, bytes, at, next);
        else if (layout === DATETIME) setDateTime(builder, row, bytes, at, next, this.offsets[column]!);
        else if (layout === TIME) setTime(builder, row, bytes, at, next);
        else if (layout === BITS) setBits(builder, row, bytes, at, next);
        else if (layout === NUMERAL || !setShortDecimal(builder, row, bytes, at, next)) {
          this.numerals[column]!(row, bytes, at, next);
        }
        at = next;
      }
    }
    if (at !== end) throw malformedReply();
    return batch.isFull();
  };

  finish(): Batch {
    const batch = this.batch.finish();
    const broken = batch.vectors.findIndex((vector) => !isWellFormed(vector));
    if (broken < 0) return batch;
    throw unrepresentable(
      `Column "${this.columns[broken]!.name}" holds text that is not valid UTF-8.`,
      'Select it as CAST(… AS BINARY) to read its bytes.',
    );
  }

  private setNarrow(column: number, row: number, bytes: Buffer, at: number): number {
    const builder = this.batch.vectors[column]!;
    const layout = this.layouts[column];
    if (layout === UNSIGNED_WORD) {
      writeInt64(builder.int32, row, int32At(bytes, at) >>> 0);
      return at + 4;
    }
    if (layout === TINY || layout === UNSIGNED_TINY) {
      builder.int16[row] = layout === TINY ? (bytes[at]! << 24) >> 24 : bytes[at]!;
      return at + 1;
    }
    (layout === SHORT ? builder.int16 : builder.int32)[row] = bytes[at]! | (bytes[at + 1]! << 8);
    return at + 2;
  }
}

/** The server's utf8mb4 lets halves of surrogate pairs through. */
function isWellFormed({ type, values }: Vector): boolean {
  return (type !== 'text' && type !== 'json') || isUtf8(values);
}
