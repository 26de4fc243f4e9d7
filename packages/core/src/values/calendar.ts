// The proleptic Gregorian calendar with ISO 8601's years: year 0 is 1 BC. Days count from 1970-01-01.

export const SECONDS_A_DAY = 86_400;
const DAYS_IN_400_YEARS = 146_097;
/** From 0000-03-01. Years that start in March put the leap day last. */
const DAYS_TO_1970 = 719_468;

export interface CivilDate {
  year: number;
  month: number;
  day: number;
}

export function isCivilDate(year: number, month: number, day: number): boolean {
  if (!(month >= 1 && month <= 12 && day >= 1)) return false;
  if (month !== 2) return day <= (month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31);
  return day <= (year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28);
}

export function daysFromCivil(year: number, month: number, day: number): number {
  const marchYear = month <= 2 ? year - 1 : year;
  const era = Math.floor(marchYear / 400);
  const yearOfEra = marchYear - era * 400;
  const dayOfYear = daysBeforeMonth(month <= 2 ? month + 9 : month - 3) + day - 1;
  return era * DAYS_IN_400_YEARS + daysBeforeYear(yearOfEra) + dayOfYear - DAYS_TO_1970;
}

export function civilFromDays(days: number): CivilDate {
  const era = Math.floor((days + DAYS_TO_1970) / DAYS_IN_400_YEARS);
  const dayOfEra = (days + DAYS_TO_1970 - era * DAYS_IN_400_YEARS) | 0;
  const leapDays = ((dayOfEra / 1460) | 0) - ((dayOfEra / 36_524) | 0) + ((dayOfEra / 146_096) | 0);
  const yearOfEra = ((dayOfEra - leapDays) / 365) | 0;
  const dayOfYear = dayOfEra - daysBeforeYear(yearOfEra);
  const marchMonth = ((5 * dayOfYear + 2) / 153) | 0;
  const month = marchMonth < 10 ? marchMonth + 3 : marchMonth - 9;
  return {
    year: era * 400 + yearOfEra + (month <= 2 ? 1 : 0),
    month,
    day: dayOfYear - daysBeforeMonth(marchMonth) + 1,
  };
}

function daysBeforeYear(yearOfEra: number): number {
  return yearOfEra * 365 + (yearOfEra >> 2) - ((yearOfEra / 100) | 0);
}

function daysBeforeMonth(marchMonth: number): number {
  return ((153 * marchMonth + 2) / 5) | 0;
}
