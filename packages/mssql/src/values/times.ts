import {
  daysFromCivil,
  SECONDS_A_DAY,
  ticksPerSecond,
  timestampText,
  writeTicks,
  type VectorBuilder,
} from '@querybasket/core/dialect-kit';
import type { CellSetter } from './cells.js';

/** Where the wire's days count from: year 1, or 1900 for datetime and smalldatetime. */
export const YEAR_1 = daysFromCivil(1, 1, 1);
const YEAR_1900 = daysFromCivil(1900, 1, 1);

export const DATE_BYTES = 3;
const OFFSET_BYTES = 2;
const DATETIME_TICKS = 300;

/** Undefined for a type that is no date or time. */
export function timeSetter(vector: VectorBuilder, base: string, scale: number): CellSetter | undefined {
  const perSecond = ticksPerSecond(vector.type);
  const unit = 10 ** scale;
  /** `clock` counts `perClockSecond` to a second from midnight. */
  const set = (row: number, days: number, clock: number, perClockSecond: number): void => {
    const seconds = days * SECONDS_A_DAY + Math.floor(clock / perClockSecond);
    const ticks = (clock % perClockSecond) * (perSecond / perClockSecond);
    if (!writeTicks(vector.int32, row, seconds, ticks, perSecond)) {
      vector.setUnrepresentable(row, timestampText(seconds, ticks, perSecond));
    }
  };
  switch (base) {
    case 'date':
      return (row, bytes, start) => void (vector.int32[row] = daysAt(bytes, start));
    case 'time':
      return (row, bytes, start, end) => set(row, 0, bytes.readUIntLE(start, end - start), unit);
    case 'datetime2':
      return (row, bytes, start, end) =>
        set(row, daysAt(bytes, end - DATE_BYTES), bytes.readUIntLE(start, end - DATE_BYTES - start), unit);
    case 'smalldatetime':
      return (row, bytes, start) =>
        set(row, YEAR_1900 + bytes.readUInt16LE(start), bytes.readUInt16LE(start + 2) * 60, 1);
    case 'datetime':
      // In milliseconds, as the server itself writes it and reads it back.
      return (row, bytes, start) => {
        const milliseconds = Math.round((bytes.readUInt32LE(start + 4) * 1000) / DATETIME_TICKS);
        set(row, YEAR_1900 + bytes.readInt32LE(start), milliseconds, 1000);
      };
    case 'datetimeoffset':
      return (row, bytes, start, end) => vector.setString(row, offsetText(bytes, start, end, unit));
    default:
      return undefined;
  }
}

function daysAt(bytes: Buffer, start: number): number {
  return YEAR_1 + bytes.readUIntLE(start, DATE_BYTES);
}

/** The wire holds the time in UTC, and then the offset in minutes. */
function offsetText(bytes: Buffer, start: number, end: number, unit: number): string {
  const dateAt = end - OFFSET_BYTES - DATE_BYTES;
  const clock = bytes.readUIntLE(start, dateAt - start);
  const offset = bytes.readInt16LE(end - OFFSET_BYTES);
  const seconds = daysAt(bytes, dateAt) * SECONDS_A_DAY + Math.floor(clock / unit) + offset * 60;
  const minutes = Math.abs(offset);
  const zone = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  return `${timestampText(seconds, (clock % unit) * (1e9 / unit), 1e9)}${offset < 0 ? '-' : '+'}${zone}`;
}
