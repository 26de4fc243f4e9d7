import { parseLayout, textReader, valueReader, type Vector } from '@querybasket/core/sink-kit';

/** How a number is shown: with so many decimal places, or as a date or time. */
export type Display = number | 'date' | 'time' | 'time.ms' | 'timestamp' | 'timestamp.ms';

/** Plain JSON. A bare number is shown in the spreadsheet's General format. */
export type Cell = null | boolean | string | number | [value: number, display: Display];

/** Gives undefined for a value that a cell cannot hold exactly. */
type Converter = (text: string) => Cell | undefined;

/** Spreadsheets round any number that is typed or shown to this many significant digits. */
const MOST_DIGITS = 15;
/** The General format shows a longer integer with an exponent. */
const GENERAL_DIGITS = 11;
/** The most that a number format takes. */
const MOST_PLACES = 30;
/** Excel has no subnormal numbers, and takes none from 1e308. */
const SMALLEST_NUMBER = 2 ** -1022;
const TOO_LARGE_NUMBER = 1e308;

const MILLISECONDS_A_DAY = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
/** Excel counts a 29 February 1900 that never was, so spreadsheets disagree about every earlier date. */
const FIRST_DATE = '1900-03-01';

const DECIMAL = /^-?(\d+)(?:\.(\d+))?$/;
const TIME = /^\d\d:\d\d:\d\d(\.\d{1,3})?$/;
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(\.\d{1,3})?)?$/;

/** Each value becomes a number, date or boolean where a cell holds it exactly, and otherwise its text form. */
export function cellReader(vector: Vector): (row: number) => Cell {
  const { kind } = parseLayout(vector.type);
  if (kind === 'bytes') return base64Reader(vector);
  const readText = textReader(vector);
  const convert = chooseConverter(kind);
  if (!convert) return readText;
  return (row) => {
    const text = readText(row);
    return text === null || vector.unrepresentable?.has(row) ? text : (convert(text) ?? text);
  };
}

function chooseConverter(kind: ReturnType<typeof parseLayout>['kind']): Converter | undefined {
  switch (kind) {
    case 'bool':
      return (text) => text === 'true';
    case 'int16':
    case 'int32':
    case 'int64':
    case 'uint64':
    case 'decimal':
    case 'decimal128':
      return convertDecimal;
    case 'float32':
    case 'float64':
      return convertFloat;
    case 'date':
    case 'timestamp':
    case 'timestamp_ns':
      return convertDate;
    case 'time':
    case 'time_ns':
      return convertTime;
    default:
      // This includes timestamptz: a cell has no time zone, so UTC would pass for local time.
      return undefined;
  }
}

/** Base64, as in CSV and JSONL. */
function base64Reader(vector: Vector): (row: number) => Cell {
  const read = valueReader(vector);
  return (row) => {
    const value = read(row) as Uint8Array | string | null;
    return value instanceof Uint8Array ? Buffer.from(value).toString('base64') : value;
  };
}

function convertDecimal(text: string): Cell | undefined {
  const [, whole, fraction = ''] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return undefined;
  if (!fraction && whole.length <= GENERAL_DIGITS) return Number(text);
  const places = fraction.slice(0, MOST_PLACES);
  if (/[^0]/.test(fraction.slice(MOST_PLACES))) return undefined;
  const digits = (whole + places.replace(/0+$/, '')).replace(/^0+/, '');
  return digits.length <= MOST_DIGITS ? [Number(text), places.length] : undefined;
}

/** A cell stores a 64-bit float, so it holds all 17 digits of one, although it shows 15. */
function convertFloat(text: string): Cell | undefined {
  const value = Number(text);
  const size = Math.abs(value);
  return Object.is(value, 0) || (size >= SMALLEST_NUMBER && size < TOO_LARGE_NUMBER) ? value : undefined;
}

function convertDate(text: string): Cell | undefined {
  const match = DATE_AND_TIME.exec(text);
  if (!match || text < FIRST_DATE) return undefined;
  const hasTime = text.length > FIRST_DATE.length;
  const days = (Date.parse(hasTime ? `${text}Z` : text) - DAY_ZERO) / MILLISECONDS_A_DAY;
  return [days, hasTime ? (match[1] ? 'timestamp.ms' : 'timestamp') : 'date'];
}

function convertTime(text: string): Cell | undefined {
  const match = TIME.exec(text);
  return match ? [Date.parse(`1970-01-01T${text}Z`) / MILLISECONDS_A_DAY, match[1] ? 'time.ms' : 'time'] : undefined;
}
