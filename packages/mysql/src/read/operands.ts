// The server reads `7 b` as 7 and `n/a` as 0, with only a warning. So a parameter is checked against its place before
// it is sent, and where its place shows no type, against the statement's warnings.
import {
  QueryBasketError,
  type BoundParameter,
  type OperandType,
  type Parameter,
  type ScalarType,
} from '@querybasket/core/dialect-kit';
import { TYPE, type Field } from '../protocol/packets.js';
import type { Server } from '../connect/server.js';
import { quoteText } from '../sql/syntax.js';
import { toColumn } from '../values/types.js';

/** A TIME that is no time of day: negative, or from 24 to 838 hours. */
const DURATION = /^(?:-[01]?\d|-2[0-3]|-?(?:2[4-9]|[3-9]\d|[1-7]\d\d|8[0-2]\d|83[0-8])):[0-5]\d:[0-5]\d(?:\.\d{1,6})?$/;
const ZERO_IN_DATE =
  /^(?:\d{4}-00-[0-2]\d|\d{4}-(?:0\d|1[0-2])-00)(?: (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?)?$/;
/** A value was truncated, or is wrong for its type or its function. */
const MISREAD = ['1292', '1366', '1367', '1411', '1525', '1918'];
/** A warning quotes only the start of a long value. */
const QUOTED_CHARACTERS = 30;

const ARGUMENT_TYPES: readonly (readonly [RegExp, ScalarType])[] = [
  [/^bigint.* unsigned/, 'uint64'],
  [/^(?:tiny|small|medium|big)?int\b/, 'int64'],
  [/^decimal/, 'decimal'],
  [/^(?:float|double)/, 'float64'],
  [/^datetime/, 'timestamp'],
  [/^timestamp/, 'timestamptz'],
  [/^date/, 'date'],
  [/^time/, 'time'],
];

export function describeOperand(field: Field): OperandType | undefined {
  if (field.type === TYPE.null) return undefined;
  const { type, native } = toColumn(field);
  const operand = refine(type as ScalarType, field.type === TYPE.tiny && field.length === 1 ? 'tinyint(1)' : native);
  return field.originalName && /^(?:decimal|time)/.test(type) ? { ...operand, seeksAtScale: field.decimals } : operand;
}

/** The types of a procedure's parameters, in order. */
export async function describeArguments(
  { channel }: Server,
  name: readonly string[],
): Promise<(OperandType | undefined)[]> {
  const rows = await channel.query<[string]>(`
    SELECT DTD_IDENTIFIER FROM information_schema.PARAMETERS
    WHERE ROUTINE_TYPE = 'PROCEDURE' AND SPECIFIC_NAME = ${quoteText(name.at(-1)!)}
      AND SPECIFIC_SCHEMA = ${name.length > 1 ? quoteText(name[0]!) : 'DATABASE()'} ORDER BY ORDINAL_POSITION`);
  return rows.map(([native]) => {
    const type = ARGUMENT_TYPES.find(([pattern]) => pattern.test(native))?.[1];
    return type && refine(type, native);
  });
}

function refine(type: ScalarType, native: string): OperandType {
  // BOOLEAN is another name for it, but it holds any small number.
  if (native === 'tinyint(1)') return { type: 'bool', alsoText: /^-?\d{1,3}$/ };
  if (native === 'uuid') return { type: 'uuid' };
  if (native === 'year') return { type, adapt: checkYear };
  if (type === 'time') return { type, alsoText: DURATION };
  if (type === 'date' || type.startsWith('timestamp')) return { type, alsoText: ZERO_IN_DATE };
  return { type, holdsBooleans: native.startsWith('tinyint') };
}

/** An index would take 7 for 2007. */
function checkYear(parameter: Parameter): Parameter {
  const year = Number(parameter.text);
  if (year === 0 || year >= 100) return parameter;
  throw new QueryBasketError('INVALID_INPUT', `${year} is not a whole year.`, { remedy: 'Write all four digits.' });
}

/** Call it straight after a statement that gave warnings. */
export async function assertNoneMisread({ channel }: Server, parameters: readonly BoundParameter[]): Promise<void> {
  const texts = parameters.flatMap(({ unchecked, text }) => (unchecked && text !== null ? [text] : []));
  const quotes = texts.map((text) =>
    text.length > QUOTED_CHARACTERS ? `'${text.slice(0, QUOTED_CHARACTERS)}` : `'${text}'`,
  );
  const warnings = await channel.query<[string, string, string]>('SHOW WARNINGS');
  const found = warnings.find(
    ([, code, message]) => MISREAD.includes(code) && quotes.some((quote) => message.includes(plain(quote))),
  );
  if (!found) return;
  throw new QueryBasketError('INVALID_INPUT', `The server misread a parameter: ${found[2]}.`, {
    remedy: 'Correct the value.',
  });
}

/** A warning may show other characters as escapes, so only the ASCII before the first of them is compared. */
function plain(text: string): string {
  return text.replace(/[^ -~].*/s, '');
}
