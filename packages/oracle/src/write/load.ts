import {
  convertBatch,
  firstUnrepresentable,
  plainDecimal,
  textReader,
  type Batch,
  type DescribedColumn,
  type ScalarType,
  type Vector,
} from '@querybasket/core/dialect-kit';
import oracledb, { type BindDefinition } from 'oracledb';
import { valueDoesNotFit } from '../errors.js';
import { createBinding, classifyType, significantDigits, type Binding, type BoundValue } from '../sql/parameters.js';
import type { Reading } from '../read/results.js';
import { quoteName } from '../sql/syntax.js';

const DIGITS_A_BIT = 0.30103;
const TIME_FAMILIES = ['date', 'timestamp', 'timestamptz'];

/** Inserts a batch in one array operation. `targets` are the columns that receive it. */
export async function insertBatch(
  { link, server }: Reading,
  table: string,
  targets: readonly DescribedColumn[],
  { rowCount, vectors }: Batch,
): Promise<void> {
  if (rowCount === 0) return;
  const columns = targets.map((target, at) => {
    const { type, texts } = exactTexts(vectors[at]!, target);
    const binding = createBinding(type, server.unicode && !/^N(CHAR|VARCHAR2|CLOB)/.test(target.native));
    return { binding, values: texts.map((text) => binding.value(text)) };
  });
  const names = targets.map(({ name }) => quoteName(name)).join(', ');
  const markers = columns.map(({ binding }, at) => binding.expression(`:${at + 1}`)).join(', ');
  const rows = Array.from({ length: rowCount }, (_, row) => columns.map(({ values }) => values[row]!));
  const options = { autoCommit: false, bindDefs: columns.map(defineBind) };
  await link.call((driver) => driver.executeMany(`INSERT INTO ${table} (${names}) VALUES (${markers})`, rows, options));
}

function defineBind({ binding: { type }, values }: { binding: Binding; values: BoundValue[] }): BindDefinition {
  if (type === oracledb.DB_TYPE_BINARY_FLOAT || type === oracledb.DB_TYPE_BINARY_DOUBLE) return { type };
  const countBytes = (value: BoundValue): number => (value === null ? 0 : Buffer.byteLength(value as string | Buffer));
  return { type, maxSize: values.reduce<number>((most, value) => Math.max(most, countBytes(value)), 1) };
}

/**
 * Converts the values to text of the target column's type. The server refuses a value that is too large, but rounds one
 * that has too many decimals.
 */
function exactTexts(
  vector: Vector,
  { name, type, native }: DescribedColumn,
): { type: ScalarType; texts: (string | null)[] } {
  const refusal = (why: string): Error => valueDoesNotFit(`Column "${name}" holds ${why}`);
  const [from, to] = [vector.type, type].map((each) => classifyType(each as ScalarType));
  // Days and booleans have no type of their own here, and TIMESTAMP(9) has more years than a type of nanoseconds.
  const widens =
    from === to ? TIME_FAMILIES.includes(to!) || vector.type === 'bool' : from === 'date' && to === 'timestamp';
  const converted = widens
    ? vector
    : convertBatch({ rowCount: vector.length, vectors: [vector] }, [{ type }]).vectors[0]!;
  if (firstUnrepresentable(converted) !== undefined) throw refusal(`a value that ${native} cannot`);
  const [read, readOriginal] = [textReader(converted), textReader(vector)];
  const wouldRound = roundingTest(native);
  const mayBeRounded = to === 'float' && vector.type !== type;
  const texts = Array.from({ length: vector.length }, (_, row) => {
    const text = read(row);
    if (text === null) return null;
    if (text === '') throw refusal('an empty value, which Oracle would store as NULL');
    if (to === 'float' && text === '-0') throw refusal('a negative zero, which Oracle would store as zero');
    if (wouldRound?.(text) || (mayBeRounded && !sameNumber(text, readOriginal(row)!))) {
      throw refusal(`a value that ${native} would round`);
    }
    return text;
  });
  return { type: converted.type as ScalarType, texts };
}

function sameNumber(left: string, right: string): boolean {
  const digits = (text: string): string => (plainDecimal(text) ?? text).replace(/\.0+$|(?<=\.\d*[1-9])0+$/, '');
  return digits(left) === digits(right);
}

/** What a column's type does not show of its limits. */
function roundingTest(native: string): ((text: string) => boolean) | undefined {
  const [, kind, first = '0', second = '0'] = /^(\w+)(?:\((\d+)(?:,(-?\d+))?\))?/.exec(native)!;
  if (kind === 'FLOAT') return (text) => significantDigits(text) > Math.ceil(Number(first) * DIGITS_A_BIT);
  const lost =
    kind === 'DATE' || kind === 'TIMESTAMP'
      ? new RegExp(`\\.\\d{${first}}0*[1-9]`)
      : Number(second) < 0 && new RegExp(`[1-9]\\d{0,${-Number(second) - 1}}$`);
  return lost ? (text): boolean => lost.test(text) : undefined;
}
