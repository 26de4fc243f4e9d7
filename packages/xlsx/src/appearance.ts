import type { CellStyle } from 'hucre';
import type { Cell, Display } from './cells.js';

export const HEADER_STYLE: CellStyle = { numFmt: '@', font: { name: 'Calibri', size: 11, bold: true } };
/** The Text format, so that `00420` and `=1+1` stay text even when someone edits the cell. */
export const TEXT_STYLE: CellStyle = { numFmt: '@' };

const TIME_FORMATS = {
  date: 'yyyy-mm-dd',
  time: 'hh:mm:ss',
  'time.ms': 'hh:mm:ss.000',
  timestamp: 'yyyy-mm-dd hh:mm:ss',
  'timestamp.ms': 'yyyy-mm-dd hh:mm:ss.000',
};

/** In characters. A number that is too wide for its column shows as ####, so there is room for later rows to grow. */
const MARGIN = 3;
const NARROWEST = 10;
const WIDEST = 60;

export function chooseStyle(cell: Cell): CellStyle | undefined {
  if (typeof cell === 'string') return TEXT_STYLE;
  return Array.isArray(cell) ? { numFmt: numberFormat(cell[1]) } : undefined;
}

/** A width that shows the header and the sampled cells. */
export function chooseWidth(header: string, sample: readonly Cell[]): number {
  const longest = Math.max(header.length, ...sample.map(shownLength));
  return Math.min(Math.max(longest + MARGIN, NARROWEST), WIDEST);
}

function numberFormat(display: Display): string {
  if (typeof display === 'string') return TIME_FORMATS[display];
  return display === 0 ? '0' : `0.${'0'.repeat(display)}`;
}

function shownLength(cell: Cell): number {
  if (!Array.isArray(cell)) return String(cell).length;
  const [value, display] = cell;
  return (typeof display === 'string' ? TIME_FORMATS[display] : value.toFixed(display)).length;
}
