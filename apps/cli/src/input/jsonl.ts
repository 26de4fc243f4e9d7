import { setTimeout as delay } from 'node:timers/promises';
import type { ColumnType, Value } from '@querybasket/core';
import { getMessage, plainDecimal, spellEntry } from '@querybasket/core/dialect-kit';
import { folded, invalidInput, type Field } from '@querybasket/lookup/internal';
import { LosslessNumber, parse, stringify } from 'lossless-json';
import type { Entry, InputFile } from './entry.js';

const SAMPLE_CHARACTERS = 65_536;
/** How long a live source has to fill the sample. */
const SAMPLE_MS = 200;

type Line = Omit<Entry, 'cells'> & { object: Record<string, unknown> };

interface JsonlOptions {
  /** Fields that are read as text, to be converted. */
  declared: readonly string[];
  /** Fields that the parameters name. */
  wanted: readonly string[];
  live: boolean;
  /** Whether the lookup goes on after a bad line. */
  tolerant: boolean;
}

/** The first lines show the fields and their types. */
export async function readJsonl(
  pieces: AsyncGenerator<string, void>,
  { declared, wanted, live, tolerant }: JsonlOptions,
): Promise<InputFile | undefined> {
  let number = 0;
  const parseLines = (piece: string): Line[] =>
    piece
      .replace(/(?:\r\n|\n|\r)$/, '')
      .split(/\r\n|\n|\r/)
      .flatMap((text) => (number++, text.trim() ? [parseLine(number, text)] : []));

  let sample: Line[] = [];
  let pending = pieces.next();
  for (let characters = 0, patience; sample.length === 0 || characters < SAMPLE_CHARACTERS; pending = pieces.next()) {
    if (live && sample.some(({ fault }) => !fault || !tolerant)) patience ??= delay(SAMPLE_MS, undefined);
    const next = await (patience ? Promise.race([pending, patience]) : pending);
    if (!next || next.done) break;
    sample = sample.concat(parseLines(next.value));
    characters += next.value.length;
  }
  // Its failure is handled where it is awaited, if the lookup gets that far.
  pending.catch(() => undefined);
  if (sample.length === 0) return undefined;
  if (sample.every(({ fault }) => fault)) {
    const { number: line, fault } = sample[0]!;
    throw invalidInput(`Line ${line}: ${fault!.message}`, fault!.remedy);
  }
  const fields = inferFields(sample, declared, wanted);
  const known = new Set(fields.map(({ name }) => name));

  const toEntry = ({ object, ...entry }: Line): Entry => {
    const cells = fields.map(({ name, type }) => toCell(Object.hasOwn(object, name) ? object[name] : null, type!));
    const odd = fields[cells.indexOf(undefined)];
    const stranger = Object.keys(object).find((name) => !known.has(name));
    const name = odd?.name ?? stranger;
    if (name === undefined) return { ...entry, cells };
    const fault = `Its field "${name}" is ${odd ? `not ${odd.type!}, as it is in` : 'missing from'} the first lines.`;
    return {
      ...entry,
      cells,
      fault: invalidInput(fault, `Declare it with ${spellEntry('inputTypes', name, "'TYPE'")}.`),
    };
  };
  async function* entries(): AsyncGenerator<Entry> {
    yield* sample.splice(0).map(toEntry);
    for (let next = await pending; !next.done; next = await pieces.next()) yield* parseLines(next.value).map(toEntry);
  }
  return { fields, entries: entries(), unit: 'line' };
}

function parseLine(number: number, text: string): Line {
  try {
    // The parser would take it for the prototype, and lose it.
    if (/"__proto__"\s*:/.test(text)) throw new Error('it has a key named __proto__');
    const object = parse(text);
    if (text.trimStart().startsWith('{')) return { number, text, object: object as Line['object'] };
    throw new Error('it is another kind of value');
  } catch (error) {
    const fault = invalidInput(
      `It cannot be read as a JSON object: ${getMessage(error)}.`,
      'Write one object on each line.',
    );
    return { number, text, object: {}, fault };
  }
}

function inferFields(sample: readonly Line[], declared: readonly string[], wanted: readonly string[]): Field[] {
  const found = new Map<string, Set<ColumnType>>();
  for (const [name, value] of sample.flatMap(({ object }) => Object.entries(object))) {
    if (!found.has(name)) found.set(name, new Set());
    if (value !== null) found.get(name)!.add(inferType(value));
  }
  for (const name of declared) {
    const [spelt = name] = found.has(name) ? [] : [...found.keys()].filter((key) => folded(key) === folded(name));
    found.set(spelt, new Set());
  }
  return [...found].map(([name, types]) => {
    if (types.has('json') && wanted.some((field) => folded(field) === folded(name))) {
      // One stray list among text keys would otherwise make them all JSON, and so put each in quotes.
      const given = sample.map(({ object }) => object[name] ?? null).filter((value) => value !== null);
      if (given.filter((value) => inferType(value) === 'json').length <= given.length / 2) types.delete('json');
    }
    if (types.has('decimal')) types.delete('int64');
    return { name, type: types.has('json') ? 'json' : types.size === 1 ? [...types][0] : 'text' };
  });
}

function inferType(value: unknown): ColumnType {
  if (!(value instanceof LosslessNumber))
    return typeof value === 'string' ? 'text' : typeof value === 'boolean' ? 'bool' : 'json';
  const integer = /^-?\d{1,19}$/.test(value.value) ? BigInt(value.value) : undefined;
  return integer !== undefined && integer === BigInt.asIntN(64, integer) ? 'int64' : 'decimal';
}

/** Undefined where the type does not hold it. */
function toCell(value: unknown, type: ColumnType): Value | undefined {
  if (value === null) return null;
  if (type === 'json' || type === 'text')
    return type === 'text' && typeof value === 'string' ? value : stringify(value);
  if (!(value instanceof LosslessNumber)) return inferType(value) === type ? (value as boolean) : undefined;
  if (type === 'decimal') return plainDecimal(value.value);
  return inferType(value) === type ? BigInt(value.value) : undefined;
}
