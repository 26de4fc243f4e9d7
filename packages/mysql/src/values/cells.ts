// Decodes binary values into builders. Each function takes the bytes from `at` to `end`, without the length prefix.
import {
  daysFromCivil,
  isCivilDate,
  SECONDS_A_DAY,
  writeDecimal,
  writeTicks,
  type VectorBuilder,
} from '@querybasket/core/dialect-kit';

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** With a sign or a point among them, this many characters are still a safe integer. */
const SHORT_DECIMAL = 15;
/** The days of a date that is not in the calendar, such as 0000-00-00. */
const NO_DATE = 2 ** 30 - 1;
/** Sixteen years of dates, as the server packs them, and their days. */
const CACHED_DATES = 16 << 9;
const cachedDates = new Int32Array(CACHED_DATES);
const cachedDays = new Int32Array(CACHED_DATES).fill(NO_DATE);

function int32At(bytes: Buffer, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

/**
 * Returns false if the general parser is needed: the number is long, or does not have the column's scale and precision.
 */
export function setShortDecimal(builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number): boolean {
  const { precision, scale } = builder.layout;
  const negative = bytes[at] === MINUS;
  const first = negative ? at + 1 : at;
  const point = scale === 0 ? end : end - scale - 1;
  if (end - at > SHORT_DECIMAL || point <= first || point - first + scale > precision) return false;
  if (scale > 0 && bytes[point] !== POINT) return false;
  let value = 0;
  for (let index = first; index < end; index++) {
    if (index === point) continue;
    const digit = bytes[index]! - ZERO;
    if (digit < 0 || digit > 9) return false;
    value = value * 10 + digit;
  }
  writeDecimal(builder.int32, row, negative ? -value : value);
  return true;
}

/** The server leaves out the parts of a date or time that are zero, from the last. */
function partAt(bytes: Buffer, at: number, end: number): number {
  return at < end ? bytes[at]! : 0;
}

function readDays(bytes: Buffer, at: number, end: number): number {
  if (at === end) return NO_DATE;
  const year = bytes[at]! | (bytes[at + 1]! << 8);
  const month = bytes[at + 2]!;
  const day = bytes[at + 3]!;
  const slot = ((year << 9) | (month << 5) | day) & (CACHED_DATES - 1);
  const packed = year | (month << 16) | (day << 24);
  if (cachedDates[slot] !== packed) {
    cachedDates[slot] = packed;
    cachedDays[slot] = isCivilDate(year, month, day) ? daysFromCivil(year, month, day) : NO_DATE;
  }
  return cachedDays[slot]!;
}

function readSeconds(bytes: Buffer, at: number, end: number): number {
  return at < end ? bytes[at]! * 3600 + bytes[at + 1]! * 60 + bytes[at + 2]! : 0;
}

function readMicroseconds(bytes: Buffer, at: number, end: number): number {
  return at < end ? int32At(bytes, at) : 0;
}

export function setDate(builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number): void {
  const days = readDays(bytes, at, end);
  if (days === NO_DATE) builder.setUnrepresentable(row, dateText(bytes, at, end));
  else builder.int32[row] = days;
}

/** `offset` is the seconds by which the clock that shows it is ahead of UTC. */
export function setDateTime(
  builder: VectorBuilder,
  row: number,
  bytes: Buffer,
  at: number,
  end: number,
  offset: number,
): void {
  const days = readDays(bytes, at, end);
  const seconds = readSeconds(bytes, at + 4, end);
  const microseconds = readMicroseconds(bytes, at + 7, end);
  if (days === NO_DATE)
    builder.setUnrepresentable(row, `${dateText(bytes, at, end)} ${clockText(seconds, microseconds)}`);
  else writeTicks(builder.int32, row, days * SECONDS_A_DAY + seconds - offset, microseconds, 1e6);
}

export function setTime(builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number): void {
  const negative = partAt(bytes, at, end) !== 0;
  const seconds = at === end ? 0 : int32At(bytes, at + 1) * SECONDS_A_DAY + readSeconds(bytes, at + 5, end);
  const microseconds = readMicroseconds(bytes, at + 8, end);
  if (negative || seconds >= SECONDS_A_DAY)
    builder.setUnrepresentable(row, (negative ? '-' : '') + clockText(seconds, microseconds));
  else writeTicks(builder.int32, row, seconds, microseconds, 1e6);
}

/** Most significant byte first. */
export function setBits(builder: VectorBuilder, row: number, bytes: Buffer, at: number, end: number): void {
  if (builder.type === 'bool') return void (builder.bytes[row] = partAt(bytes, at, end) & 1);
  for (let byte = 0; byte < 8; byte++)
    builder.bytes[row * 8 + byte] = end - 1 - byte >= at ? bytes[end - 1 - byte]! : 0;
}

function padded(value: number, width = 2): string {
  return String(value).padStart(width, '0');
}

function dateText(bytes: Buffer, at: number, end: number): string {
  const [low = 0, high = 0, month = 0, day = 0] = bytes.subarray(at, end);
  return `${padded(low | (high << 8), 4)}-${padded(month)}-${padded(day)}`;
}

function clockText(seconds: number, microseconds: number): string {
  const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => padded(Math.floor(part))).join(':');
  return microseconds === 0 ? clock : `${clock}.${padded(microseconds, 6).replace(/0+$/, '')}`;
}
