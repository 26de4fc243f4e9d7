// Says what a parameter must be to compare rightly with an expression. A declared type is only a hint here, so where
// it does not settle how values are stored, the first values do.
import {
  findHazards,
  plainDecimal,
  tokenise,
  unrepresentable,
  type OperandType,
  type Parameter,
} from '@querybasket/core/dialect-kit';
import { outline, SAMPLE_ROWS, type Outline } from './describe.js';
import { unlessRejected } from '../errors.js';
import type { Handle } from '../connect/handle.js';
import { findSources } from '../catalog/sources.js';
import { lexicon, overRows, quoteName } from '../sql/syntax.js';
import { parseAffinity, isDecimal, isInt64, MIXED, type Stored } from '../values/types.js';

/** How far into a table to look for values that are not NULL. */
const SEARCH_ROWS = 10_000;
/** More than any time or UUID has. */
const SAMPLE_CHARACTERS = 40;
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIME = /^\d\d:\d\d:\d\d(?:\.\d+)?$/;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d)(:\d\d)?(?:\.(\d+))?( ?(?:Z|[+-]\d\d:?\d\d))?)?$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export function describeOperands(handle: Handle, query: string, parameterCount: number): (OperandType | undefined)[] {
  const sources = findSources(handle, query);
  const columns = outline(handle, sources);
  const tokens = tokenise(sources.sql, lexicon);
  const listEnd = tokens.findIndex(({ keyword, depth }) => keyword === 'FROM' && depth === 0);
  const list = tokens.slice(0, listEnd < 0 ? Infinity : listEnd);
  const selected = list.slice(list.findIndex(({ keyword, depth }) => keyword === 'SELECT' && depth === 0) + 1);
  const cast = /^CAST \( NULL AS (.+) \)$/i.exec(selected.map(({ text }) => text).join(' '))?.[1];
  if (cast !== undefined) return [describeOperand(parseAffinity(cast), () => [])];

  // An aggregate's first value would take the whole table to compute.
  const computable = !findHazards(selected).aggregates && !selected.some(({ keyword }) => keyword === 'OVER');
  const sample = ({ origin }: Outline, at: number): Stored[] => {
    if (!origin && !computable) return [];
    const value = origin ? quoteName(origin.column) : `c${at + 1}`;
    const short = `iif(typeof(${value}) IN ('text', 'blob'), substr(${value}, 1, ${SAMPLE_CHARACTERS}), ${value}) AS v`;
    const rows = origin
      ? `SELECT ${short} FROM ${quoteName(origin.table[0]!)} LIMIT ${SEARCH_ROWS}`
      : overRows(sources.sql, columns.length, short, SAMPLE_ROWS);
    const nulls = Array<null>(origin ? 0 : parameterCount).fill(null);
    const sql = `SELECT v FROM (${rows}) WHERE v IS NOT NULL LIMIT ${SAMPLE_ROWS}`;
    return (unlessRejected(() => handle.rows<{ v: Stored }>(sql, ...nulls)) ?? []).map(({ v }) => v);
  };
  return columns.map((column, at) =>
    describeOperand(column.native === MIXED ? '' : column.native, () => sample(column, at)),
  );
}

function describeOperand(declared: string, sample: () => Stored[]): OperandType | undefined {
  const affinity = parseAffinity(declared);
  if (affinity === 'TEXT') return { type: 'text' };
  if (affinity === 'REAL') return { type: 'float64' };
  if (isDecimal(declared) && declared !== 'NUM') return { type: 'decimal', adapt: exactNumber };
  if (declared === 'JSON' || declared === 'JSONB') return undefined;

  const values = sample();
  const flags = values.every((value) => value === 0n || value === 1n);
  if (declared.startsWith('BOOL') && flags) return { type: 'bool' };
  if (affinity === 'INTEGER') return { type: 'int64', holdsBooleans: flags };
  if (values.every((value) => typeof value === 'string')) return describeTextOperand(declared, values);
  if (values.every((value) => typeof value === 'number')) return { type: 'float64', adapt: nearestNumber };
  const numbers = values.every((value) => typeof value === 'number' || typeof value === 'bigint');
  return numbers ? { type: 'decimal', holdsBooleans: flags, adapt: exactNumber } : undefined;
}

function describeTextOperand(declared: string, texts: readonly string[]): OperandType | undefined {
  const all = (pattern: RegExp): boolean => texts.every((text) => pattern.test(text));
  if (/^(?:DATE|TIMESTAMP)/.test(declared) && all(TIMESTAMP)) {
    // A column with no values yet may be meant for seconds or days.
    if (texts.length === 0) return { type: 'timestamp', alsoText: /^\d+(?:\.\d+)?$/, adapt: asWritten };
    return all(DATE) ? { type: 'date' } : describeTimestampOperand(texts);
  }
  if (declared === 'TIME' && all(TIME)) {
    const digits = countDecimals(texts);
    const adapt = ({ text }: Parameter): Parameter => {
      const [clock, fraction] = text!.split('.');
      return { type: 'text', text: clock! + formatFraction(fraction, digits) };
    };
    return { type: 'time', adapt: texts.length === 0 ? asWritten : adapt };
  }
  if (declared === 'UUID' && texts.length > 0 && all(UUID)) return { type: 'uuid' };
  return texts.length > 0 ? { type: 'text' } : undefined;
}

/** Times are compared as text, so a parameter must be written as the column's values are. */
function describeTimestampOperand(texts: readonly string[]): OperandType {
  const parts = texts.map((text) => TIMESTAMP.exec(text)!);
  const forms = new Set(parts.map(([, , separator, , seconds, , zone]) => `${separator}${!seconds}${zone}`));
  const [, , separator, , hasSeconds, , zone = ''] = parts[0]!;
  if (forms.size > 1 || /[1-9]/.test(zone)) return { type: 'timestamp', adapt: asWritten };
  const digits = countDecimals(texts);
  return {
    type: zone ? 'timestamptz' : 'timestamp',
    adapt(parameter): Parameter {
      const [, date, , clock = '00:00', seconds = ':00', fraction] = TIMESTAMP.exec(parameter.text!) ?? [];
      const rest = seconds + formatFraction(fraction, digits);
      if (!date) return parameter;
      return { type: 'text', text: `${date}${separator}${clock}${hasSeconds || rest !== ':00' ? rest : ''}${zone}` };
    },
  };
}

/** Some programs always write the same number of decimals, and some leave out a fraction of zero. */
function countDecimals(texts: readonly string[]): { least: number; leastWritten: number } {
  const counts = texts.map((text) => /\.(\d+)/.exec(text)?.[1]!.length ?? 0);
  const written = counts.filter(Boolean);
  return { least: Math.min(...counts), leastWritten: written.length > 0 ? Math.min(...written) : 0 };
}

function formatFraction(fraction = '', { least, leastWritten }: ReturnType<typeof countDecimals>): string {
  const significant = fraction.replace(/0+$/, '');
  const digits = significant.padEnd(significant ? leastWritten : least, '0');
  return digits && `.${digits}`;
}

function asWritten(parameter: Parameter, written: string): Parameter {
  return TIMESTAMP.test(written) || /^\d\d:\d\d[:.\d]*$/.test(written) ? { type: 'text', text: written } : parameter;
}

/** Beside an expression, nothing would convert a decimal's text to a number. */
function nearestNumber(parameter: Parameter): Parameter {
  const { type, text } = parameter;
  if (!type.startsWith('decimal')) return parameter;
  return /^-?\d+$/.test(text!) && isInt64(BigInt(text!)) ? { type: 'int64', text } : { type: 'float64', text };
}

function exactNumber(parameter: Parameter): Parameter {
  const near = nearestNumber(parameter);
  if (near.type !== 'float64' || near === parameter) return near;
  const trimmed = (text: string): string | undefined =>
    plainDecimal(text)
      ?.replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$|^-/g, '');
  if (trimmed(String(Number(near.text))) === trimmed(near.text!)) return near;
  throw unrepresentable(
    'The number has more digits than SQLite can store or compare.',
    'Round it to 15 significant digits.',
  );
}
