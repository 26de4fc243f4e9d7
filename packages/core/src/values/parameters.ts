import { types } from 'node:util';
import type { ParameterValue } from '../contracts/database.js';
import type { Parameter } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { asBuffer } from './ascii.js';
import { VectorBuilder } from './builder.js';
import { float64Text, parseNotFinite } from './number-text.js';
import { textReader } from './readers.js';
import { setText } from './setters.js';
import { isScalarType } from './types.js';

/** The text that it gives is in its type's own form, whatever spelling came in, so a dialect may trust it. */
export function toParameter(value: ParameterValue): Parameter {
  if (value === null) return { type: 'text', text: null };
  if (typeof value === 'string') return checked({ type: 'text', text: value });
  if (typeof value === 'boolean') return { type: 'bool', text: String(value) };
  if (typeof value === 'number') return fromNumber(value);
  if (typeof value === 'bigint') {
    const type =
      value === BigInt.asIntN(64, value) ? 'int64' : value === BigInt.asUintN(64, value) ? 'uint64' : 'decimal';
    return { type, text: String(value) };
  }
  if (types.isUint8Array(value)) return { type: 'bytes', text: asBuffer(value).toString('hex') };
  if (types.isDate(value)) {
    if (Number.isNaN(value.getTime())) throw refusal('is an invalid Date', 'Give a valid Date, or null.');
    return checked({ type: 'timestamptz', text: value.toISOString() });
  }
  if (isScalarType(value?.type) && (value.text === null || typeof value.text === 'string')) return checked(value);
  throw refusal(
    value === undefined ? 'is undefined' : 'is not a value that can be sent to a database',
    "Give null, a boolean, number, bigint, string, Date or Uint8Array, or typed text such as { type: 'date', text: '2031-07-01' }.",
  );
}

function fromNumber(value: number): Parameter {
  if (!Number.isInteger(value) || Object.is(value, -0)) return { type: 'float64', text: float64Text(value) };
  if (Number.isSafeInteger(value)) return { type: 'int64', text: String(value) };
  throw refusal(
    'is an integer too large for a JavaScript number to hold exactly',
    "Give it as a bigint, or as { type: 'float64', text } if it is a float.",
  );
}

function checked({ type, text }: Parameter): Parameter {
  if (text === null) return { type, text };
  if (/\p{Surrogate}/u.test(text)) throw refusal('holds half of a surrogate pair', 'Give well-formed Unicode text.');
  if (type === 'text') return { type, text };
  const builder = new VectorBuilder(type);
  setText(builder, builder.claimRow(), text);
  const vector = builder.finish();
  if (vector.unrepresentable || (type === 'decimal' && parseNotFinite(text) !== undefined)) {
    throw refusal(
      `has text that does not fit its type, ${type}`,
      'Write numbers in decimal digits, dates and times in ISO 8601, booleans as true or false, and bytes in hex.',
    );
  }
  return { type, text: textReader(vector)(0) };
}

/** It never quotes the value, which may be a secret. */
function refusal(fault: string, remedy: string): QueryBasketError {
  return new QueryBasketError('INVALID_OPTION', `A parameter ${fault}.`, { remedy });
}
