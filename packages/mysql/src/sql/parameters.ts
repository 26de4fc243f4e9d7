// The text of a parameter as the server takes it. What the server would round or turn to NULL is refused.
import { unrepresentable } from '@querybasket/core/dialect-kit';

/** The last second that FROM_UNIXTIME takes on every version. */
const LAST_SECOND = 2 ** 31 - 1;

export function finiteFloat(type: string, text: string): number {
  const value = type === 'float32' ? Math.fround(Number(text)) : Number(text);
  if (Number.isFinite(value)) return value;
  throw unrepresentable(`The server cannot hold the value ${text}.`, 'Pass it as text, or as null.');
}

/** A date, a time or both, with no zone. */
export function checkedTime(text: string): string {
  const time = text.replace('T', ' ').replace(/(?<=\.\d{6})0+$/, '');
  if (/^(\d{4}-\d\d-\d\d)? ?(-?\d+:\d\d:\d\d(\.\d{1,6})?)?$/.test(time)) return time;
  throw unrepresentable(
    `The server cannot hold ${text}: it keeps microseconds, in the years 0 to 9999.`,
    'Round it first, or pass it as text.',
  );
}

/** Seconds since 1970 with their fraction, for a point in time that FROM_UNIXTIME takes. */
export function epochText(timestamp: string): string | undefined {
  const { seconds, fraction } = splitTime(timestamp);
  return seconds >= 1 && seconds <= LAST_SECOND ? `${seconds}${fraction}` : undefined;
}

/** A point in time as the clock of a zone shows it. */
export function localText(timestamp: string, zoneOffset: number | undefined): string {
  if (zoneOffset === undefined) {
    throw unrepresentable(
      `The server cannot place ${timestamp} in the session's time zone, whose rules it knows only from 1970 to 2038.`,
      "Pass it as a timestamp with no zone, or set time_zone to '+00:00' in the session settings.",
    );
  }
  const { seconds, fraction } = splitTime(timestamp);
  return checkedTime(new Date((seconds + zoneOffset) * 1000).toISOString().slice(0, -5) + fraction);
}

function splitTime(timestamp: string): { seconds: number; fraction: string } {
  const [whole, fraction] = checkedTime(timestamp.replace(/Z$/, '')).split('.');
  return { seconds: Date.parse(`${whole!.replace(' ', 'T')}Z`) / 1000, fraction: fraction ? `.${fraction}` : '' };
}
