import { COLON, LETTER_T, LETTER_Z, MINUS, PLUS, POINT, SPACE, ZERO, isDigit, skipDigits } from './ascii.js';
import type { VectorBuilder } from './builder.js';
import { SECONDS_A_DAY, daysFromCivil, isCivilDate } from './calendar.js';
import type { Parser } from './parse-numbers.js';
import { ticksPerSecond, writeTicks } from './words.js';

/** Reads ISO 8601 from left to right. A part that is malformed or out of range reads as NaN. */
class TimeScanner {
  /** The fraction of the last clock that was read. */
  ticks = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  private end = 0;

  start(bytes: Uint8Array, start: number, end: number): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.ticks = 0;
  }

  done(): boolean {
    return this.at === this.end;
  }

  /** Days since 1970. */
  date(): number {
    const sign = this.sign();
    const yearDigits = skipDigits(this.bytes, this.at, this.end) - this.at;
    if (yearDigits < 4 || yearDigits > 7) return NaN;
    const year = this.digits(yearDigits) * (sign || 1);
    const month = this.take(MINUS) ? this.digits(2) : NaN;
    const day = this.take(MINUS) ? this.digits(2) : NaN;
    return isCivilDate(year, month, day) ? daysFromCivil(year, month, day) : NaN;
  }

  /** Seconds since midnight. */
  clock(perSecond: number): number {
    const minutes = this.below(24) * 60 + (this.take(COLON) ? this.below(60) : NaN);
    if (!this.take(COLON)) return minutes * 60;
    const seconds = minutes * 60 + this.below(60);
    if (!this.take(POINT)) return seconds;
    const stop = skipDigits(this.bytes, this.at, this.end);
    if (stop === this.at) return NaN;
    for (let place = perSecond / 10; this.at < stop; place /= 10) {
      const digit = this.bytes[this.at++]! - ZERO;
      if (place >= 1) this.ticks += digit * place;
      else if (digit !== 0) return NaN;
    }
    return seconds;
  }

  /** The clock that follows a date, or midnight where none does. */
  clockAfterDate(perSecond: number): number {
    return this.take(LETTER_T) || this.take(SPACE) ? this.clock(perSecond) : 0;
  }

  /** Seconds east of UTC, and 0 where no zone is given. */
  zone(): number {
    if (this.done() || this.take(LETTER_Z)) return 0;
    this.take(SPACE);
    const sign = this.sign() || NaN;
    let seconds = this.below(24) * 3600;
    for (let unit = 60; unit >= 1 && !this.done(); unit /= 60) {
      this.take(COLON);
      seconds += this.below(60) * unit;
    }
    return sign * seconds;
  }

  private sign(): number {
    return this.take(MINUS) ? -1 : this.take(PLUS) ? 1 : 0;
  }

  private take(byte: number): boolean {
    if (this.at === this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  private below(limit: number): number {
    const value = this.digits(2);
    return value < limit ? value : NaN;
  }

  private digits(count: number): number {
    let value = 0;
    for (; count > 0; count--) {
      if (this.at === this.end || !isDigit(this.bytes[this.at]!)) return NaN;
      value = value * 10 + this.bytes[this.at++]! - ZERO;
    }
    return value;
  }
}

/** Also takes a timestamp at midnight. */
export function dateParser(builder: VectorBuilder): Parser {
  const scanner = new TimeScanner();
  return (row, bytes, start, end) => {
    scanner.start(bytes, start, end);
    const days = scanner.date();
    builder.int32[row] = days;
    return days === (days | 0) && scanner.clockAfterDate(1) === 0 && scanner.zone() === 0 && scanner.done();
  };
}

export function timeParser(builder: VectorBuilder): Parser {
  const scanner = new TimeScanner();
  const perSecond = ticksPerSecond(builder.type);
  return (row, bytes, start, end) => {
    scanner.start(bytes, start, end);
    const seconds = scanner.clock(perSecond);
    return scanner.done() && writeTicks(builder.int32, row, seconds, scanner.ticks, perSecond);
  };
}

/** An instant with no zone is in UTC. A plain timestamp takes no other zone, as it could not keep it. */
export function timestampParser(builder: VectorBuilder): Parser {
  const scanner = new TimeScanner();
  const perSecond = ticksPerSecond(builder.type);
  const instant = builder.type.startsWith('timestamptz');
  return (row, bytes, start, end) => {
    scanner.start(bytes, start, end);
    const local = scanner.date() * SECONDS_A_DAY + scanner.clockAfterDate(perSecond);
    const zone = scanner.zone();
    if (!scanner.done() || (zone !== 0 && !instant)) return false;
    return writeTicks(builder.int32, row, local - zone, scanner.ticks, perSecond);
  };
}
