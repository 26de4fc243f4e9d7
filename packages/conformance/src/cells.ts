import { parse, stringify, type LosslessNumber } from 'lossless-json';

/** A value from a driver, from querybasket's rows, or parsed from a file. */
export type Cell = null | boolean | number | bigint | string | Uint8Array | LosslessNumber | Cell[];

/** Says which spellings of a value mean the same. `text` allows only one. */
export type Family = 'text' | 'bool' | 'decimal' | 'float32' | 'float64' | 'time' | 'bytes' | 'json';

const DECIMAL = /^(-?)0*(\d*)(?:\.(\d*?)0*)?$/;

const SPELLINGS: Record<Family, (text: string) => string> = {
  text: (text) => text,
  bool: (text) => ({ t: 'true', 1: 'true', f: 'false', 0: 'false' })[text] ?? text,
  decimal: (text) =>
    text &&
    text.replace(DECIMAL, (_, sign: string, whole: string, fraction = '') => `${sign}${whole || 0}.${fraction}`),
  float32: (text) => floatText(text, Math.fround),
  float64: (text) => floatText(text, (value) => value),
  time: (text) =>
    text
      .replace(/(?<=\d) (?=\d)/, 'T')
      .replace(/\+00(:00)?$/, 'Z')
      .replace(/(\.\d*?)0*(Z?)$/, (_, fraction: string, zone: string) => (fraction === '.' ? '' : fraction) + zone),
  bytes: (text) => text,
  json: (text) => stringify(parse(text))!,
};

/** One spelling for each value, so that two sources agree only where no digit or byte differs. */
export function canonical(cell: Cell, family: Family = 'text'): string | null {
  if (cell === null) return null;
  // JSONL holds a JSON value as itself, not as a string.
  if (family === 'json' && typeof cell !== 'string') return stringify(cell)!;
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString('base64');
  if (Array.isArray(cell)) return JSON.stringify(cell.map((element) => canonical(element, family)));
  return SPELLINGS[family](Object.is(cell, -0) ? '-0' : String(cell));
}

/** Each row as one string. Columns past the end of `families` are text. */
export function lines(rows: readonly (readonly Cell[])[], families: readonly Family[] = []): string[] {
  return rows.map((row) => JSON.stringify(row.map((cell, at) => canonical(cell, families[at]))));
}

function floatText(text: string, round: (value: number) => number): string {
  const value = round(Number(text));
  if (Number.isNaN(value) || text.trim() === '') return text;
  return Object.is(value, -0) ? '-0' : String(value);
}
