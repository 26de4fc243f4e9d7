import { SECONDS_A_DAY, type VectorBuilder } from '@querybasket/core/dialect-kit';
import { malformedRow } from '../errors.js';
import { isFiniteNumeric, numericText, setDecimal } from './numeric.js';
import { EPOCH_DAYS, INT32_MAX, serverText } from './server-text.js';
import type { Encoding } from './types.js';

/** Sets a row from one value that is not NULL. */
export type CellDecoder = (
  builder: VectorBuilder,
  row: number,
  bytes: Buffer,
  view: DataView,
  at: number,
  end: number,
) => void;

const WORD = 2 ** 32;
const MICROSECONDS_PER_DAY = SECONDS_A_DAY * 1_000_000;
const EPOCH_HIGH = Math.floor((EPOCH_DAYS * MICROSECONDS_PER_DAY) / WORD);
const EPOCH_LOW = (EPOCH_DAYS * MICROSECONDS_PER_DAY) % WORD;
const HEX_DIGITS = Buffer.from('0123456789abcdef');
const UUID_TEXT = Buffer.alloc(36, '-');
/** Where each byte's two digits go. */
const UUID_PLACES = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];

/** Whether a column's type can hold the value, for the encodings where it may not. */
export const FITS: Partial<Record<Encoding, (view: DataView, at: number) => boolean>> = {
  numeric: isFiniteNumeric,
  date: isFiniteDate,
  time: (view, at) => view.getInt32(at) * WORD + view.getUint32(at + 4) < MICROSECONDS_PER_DAY,
  timestamp: timestampFits,
  timestamptz: timestampFits,
};

export const DECODERS: Record<Encoding, CellDecoder> = {
  bool: (builder, row, bytes, _view, at) => void (builder.bytes[row] = bytes[at]!),
  int16: (builder, row, _bytes, view, at) => void (builder.int16[row] = view.getInt16(at)),
  int32: (builder, row, _bytes, view, at) => setWord(builder, row, view, at),
  float32: (builder, row, _bytes, view, at) => setWord(builder, row, view, at),
  int64: (builder, row, _bytes, view, at) => setWords(builder, row, view, at),
  float64: (builder, row, _bytes, view, at) => setWords(builder, row, view, at),
  text: (builder, row, bytes, _view, at, end) => builder.setBytes(row, bytes, at, end),
  bytes: (builder, row, bytes, _view, at, end) => builder.setBytes(row, bytes, at, end),
  jsonb(builder, row, bytes, _view, at, end) {
    // The first byte is the format's version.
    if (at === end) throw malformedRow();
    builder.setBytes(row, bytes, at + 1, end);
  },
  date: setDate,
  timestamp: timestampDecoder('timestamp'),
  timestamptz: timestampDecoder('timestamptz'),
  oid(builder, row, _bytes, view, at) {
    builder.int32[2 * row] = view.getInt32(at);
    builder.int32[2 * row + 1] = 0;
  },
  time(builder, row, bytes, view, at, end) {
    if (FITS.time!(view, at)) setWords(builder, row, view, at);
    else builder.setUnrepresentable(row, serverText('time', bytes, view, at, end));
  },
  numeric(builder, row, _bytes, view, at) {
    if (builder.layout.width > 0) setDecimal(builder, row, view, at);
    else if (isFiniteNumeric(view, at)) builder.setString(row, numericText(view, at));
    else builder.setUnrepresentable(row, numericText(view, at));
  },
  uuid(builder, row, bytes, _view, at) {
    for (let index = 0; index < UUID_PLACES.length; index++) {
      const byte = bytes[at + index]!;
      const place = UUID_PLACES[index]!;
      UUID_TEXT[place] = HEX_DIGITS[byte >> 4]!;
      UUID_TEXT[place + 1] = HEX_DIGITS[byte & 15]!;
    }
    builder.setBytes(row, UUID_TEXT, 0, UUID_TEXT.length);
  },
};

/** Floats are moved as bits too, which keeps every NaN as it is. */
function setWord(builder: VectorBuilder, row: number, view: DataView, at: number): void {
  builder.int32[row] = view.getInt32(at);
}

function setWords({ int32 }: VectorBuilder, row: number, view: DataView, at: number): void {
  int32[2 * row] = view.getInt32(at + 4);
  int32[2 * row + 1] = view.getInt32(at);
}

export function setDate(builder: VectorBuilder, row: number, bytes: Buffer, view: DataView, at: number): void {
  if (isFiniteDate(view, at)) builder.int32[row] = view.getInt32(at) + EPOCH_DAYS;
  else builder.setUnrepresentable(row, serverText('date', bytes, view, at, at + 4));
}

function isFiniteDate(view: DataView, at: number): boolean {
  const days = view.getInt32(at);
  return days !== INT32_MAX && days !== ~INT32_MAX;
}

/** Counted from 1970, the last 30 of PostgreSQL's years pass 64 bits, as does `infinity`. */
function timestampFits(view: DataView, at: number): boolean {
  const high = view.getInt32(at);
  return high !== ~INT32_MAX && high + EPOCH_HIGH + (view.getUint32(at + 4) + EPOCH_LOW >= WORD ? 1 : 0) <= INT32_MAX;
}

function timestampDecoder(encoding: Encoding): CellDecoder {
  return (builder, row, bytes, view, at, end) => {
    if (!timestampFits(view, at)) return builder.setUnrepresentable(row, serverText(encoding, bytes, view, at, end));
    const low = view.getUint32(at + 4) + EPOCH_LOW;
    builder.int32[2 * row] = low;
    builder.int32[2 * row + 1] = view.getInt32(at) + EPOCH_HIGH + (low >= WORD ? 1 : 0);
  };
}
