import type { Value } from '../contracts/values.js';
import { asBuffer } from './ascii.js';
import type { VectorBuilder } from './builder.js';
import { float64Text } from './number-text.js';
import { bareDecimalParser, decimalParser, floatParser, integerParser, type Parser } from './parse-numbers.js';
import { dateParser, timeParser, timestampParser } from './parse-times.js';

export type TextSetter = (row: number, bytes: Uint8Array, start: number, end: number) => void;

const BOOLEANS = new Map(Object.entries({ true: 1, t: 1, 1: 1, false: 0, f: 0, 0: 0 }));

const setters = new WeakMap<VectorBuilder, TextSetter>();
const shortText = Buffer.alloc(384);

/**
 * Parses a server's UTF-8 into the builder's type. What does not fit exactly becomes an unrepresentable value, but floats take the
 * nearest value. Bytes are given in hex and lists as JSON. Text and json are copied unchecked.
 */
export function textSetter(builder: VectorBuilder): TextSetter {
  if (builder.type === 'text' || builder.type === 'json') {
    return (row, bytes, start, end) => builder.setBytes(row, bytes, start, end);
  }
  const parse = createParser(builder);
  return (row, bytes, start, end) => {
    if (!parse(row, bytes, start, end)) builder.setUnrepresentable(row, asBuffer(bytes).toString('utf8', start, end));
  };
}

/** As `textSetter`, but json is checked too. */
export function setText(builder: VectorBuilder, row: number, text: string | null): void {
  if (text === null) return builder.setNull(row);
  if (builder.type === 'text') return builder.setString(row, text);
  if (builder.type === 'json')
    return isJson(text) ? builder.setString(row, text) : builder.setUnrepresentable(row, text);
  let set = setters.get(builder);
  if (!set) setters.set(builder, (set = textSetter(builder)));
  if (text.length * 3 <= shortText.length) return set(row, shortText, 0, shortText.write(text));
  const bytes = Buffer.from(text);
  set(row, bytes, 0, bytes.length);
}

/** The inverse of `valueReader`. A value of another kind is converted where that is exact, and else is unrepresentable. */
export function setValue(builder: VectorBuilder, row: number, value: Value): void {
  const { type, child } = builder;
  if (value === null) builder.setNull(row);
  else if (value instanceof Uint8Array) {
    if (type === 'bytes') builder.setBytes(row, value, 0, value.length);
    else builder.setUnrepresentable(row, valueToText(value));
  } else if (child && Array.isArray(value)) {
    for (const element of value) setValue(child, child.claimRow(), element);
    builder.endList(row);
  } else if (type === 'bytes') builder.setUnrepresentable(row, valueToText(value));
  else if (typeof value === 'number') setNumber(builder, row, value);
  else if (typeof value === 'bigint') setBigInt(builder, row, value);
  else setText(builder, row, valueToText(value));
}

function setNumber(builder: VectorBuilder, row: number, value: number): void {
  const { kind, width } = builder.layout;
  if (kind === 'float64') builder.float64[row] = value;
  else if (kind === 'int32' && value === (value | 0)) builder.int32[row] = value;
  else if (kind === 'float32' && value === Math.fround(value)) builder.float32[row] = value;
  // The shortest text of a large float ends in zeros that are not its digits.
  else setText(builder, row, width > 0 && Number.isInteger(value) ? String(BigInt(value)) : float64Text(value));
}

function setBigInt(builder: VectorBuilder, row: number, value: bigint): void {
  const { type } = builder;
  if (type === 'int64' && value === BigInt.asIntN(64, value)) builder.int64[row] = value;
  else if (type === 'float64' || type === 'float32') {
    const near = type === 'float32' ? Math.fround(Number(value)) : Number(value);
    if (Number.isFinite(near) && BigInt(near) === value) builder[type][row] = near;
    else builder.setUnrepresentable(row, String(value));
  } else setText(builder, row, String(value));
}

function valueToText(value: Value): string {
  if (value instanceof Uint8Array) return asBuffer(value).toString('hex');
  if (!Array.isArray(value)) return typeof value === 'number' ? float64Text(value) : String(value);
  const quoted = (element: Value): boolean => typeof element === 'string' || element instanceof Uint8Array;
  return `[${value.map((element) => (quoted(element) ? JSON.stringify(valueToText(element)) : valueToText(element))).join()}]`;
}

function createParser(builder: VectorBuilder): Parser {
  switch (builder.layout.kind) {
    case 'int16':
    case 'int32':
    case 'int64':
    case 'uint64':
      return integerParser(builder);
    case 'float32':
    case 'float64':
      return floatParser(builder);
    case 'decimal128':
      return decimalParser(builder);
    case 'decimal':
      return bareDecimalParser(builder);
    case 'date':
      return dateParser(builder);
    case 'time':
    case 'time_ns':
      return timeParser(builder);
    case 'bool':
      return stringParser(builder, parseBoolean);
    case 'bytes':
      return stringParser(builder, parseHex);
    case 'list':
      return stringParser(builder, parseList);
    default:
      return timestampParser(builder);
  }
}

function stringParser(
  builder: VectorBuilder,
  parse: (builder: VectorBuilder, row: number, text: string) => boolean,
): Parser {
  return (row, bytes, start, end) => parse(builder, row, asBuffer(bytes).toString('utf8', start, end));
}

function parseBoolean(builder: VectorBuilder, row: number, text: string): boolean {
  const bit = BOOLEANS.get(text.toLowerCase());
  builder.bytes[row] = bit ?? 0;
  return bit !== undefined;
}

function parseHex(builder: VectorBuilder, row: number, text: string): boolean {
  if (text.length % 2 !== 0 || /[^\da-f]/i.test(text)) return false;
  builder.setBytes(row, Buffer.from(text, 'hex'), 0, text.length / 2);
  return true;
}

function parseList(builder: VectorBuilder, row: number, text: string): boolean {
  if (!text.trimStart().startsWith('[') || !isJson(text)) return false;
  const child = builder.child!;
  for (const element of elementsOf(text)) {
    const at = child.claimRow();
    if (element === 'null') child.setNull(at);
    else if (child.type === 'json' || !element.startsWith('"')) setText(child, at, element);
    else if (child.type !== 'bytes') setText(child, at, JSON.parse(element) as string);
    else {
      const base64 = JSON.parse(element) as string;
      const bytes = Buffer.from(base64, 'base64');
      setValue(child, at, bytes.toString('base64') === base64 ? bytes : base64);
    }
  }
  builder.endList(row);
  return true;
}

/** The source text of a JSON array's elements, since JSON.parse rounds numbers. */
function* elementsOf(json: string): Generator<string> {
  let start = json.indexOf('[') + 1;
  let depth = 0;
  let inString = false;
  for (let at = start; depth >= 0; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
    if (inString || depth > 0 || (depth === 0 && character !== ',')) continue;
    const element = json.slice(start, at).trim();
    if (element) yield element;
    start = at + 1;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
