// Seeded values of every type. Their text is made with BigInt and Date, apart from the code under test.
import fc from 'fast-check';
import { BatchBuilder, setText, type Batch, type Column, type ScalarType } from '@querybasket/core/dialect-kit';

/** `raw` is what Arrow stores: days, ticks, an unscaled decimal, or the value itself. */
export interface Sample {
  text: string;
  raw: unknown;
}

const DAYS_IN_400_YEARS = 146_097;

function dateText(days: number) {
  const cycles = Math.trunc(days / DAYS_IN_400_YEARS);
  const date = new Date((days - cycles * DAYS_IN_400_YEARS) * 86_400_000);
  const year = date.getUTCFullYear() + cycles * 400;
  const expanded = (year < 0 ? '-' : '+') + String(Math.abs(year)).padStart(6, '0');
  return (year >= 0 && year < 10_000 ? String(year).padStart(4, '0') : expanded) + date.toISOString().slice(4, 10);
}

function clockText(ticks: bigint, digits: number) {
  const unit = 10n ** BigInt(digits);
  const fraction = `.${String(ticks % unit).padStart(digits, '0')}`.replace(/\.?0*$/, '');
  return new Date(Number(ticks / unit) * 1000).toISOString().slice(11, 19) + fraction;
}

/** Of every magnitude, and the two ends. */
function between(min: bigint, max: bigint) {
  const shrunk = fc.tuple(fc.bigInt({ min, max }), fc.nat(max.toString(2).length));
  return fc.oneof(
    { weight: 1, arbitrary: fc.constantFrom(min, max) },
    { weight: 12, arbitrary: shrunk.map(([value, shift]) => value >> BigInt(shift)) },
  );
}

const signed = (bits: bigint) => between(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n);
const plain = (raw: unknown): Sample => ({ raw, text: Object.is(raw, -0) ? '-0' : String(raw) });

function decimals(precision: number, scale: number) {
  const most = 10n ** BigInt(precision) - 1n;
  return between(-most, most).map((raw) => ({
    raw,
    text: String(raw).replace(/\d+/, (digits) =>
      scale ? digits.padStart(scale + 1, '0').replace(new RegExp(`\\d{${scale}}$`), '.$&') : digits,
    ),
  }));
}

function times(digits: number) {
  return between(0n, 86_400n * 10n ** BigInt(digits) - 1n).map((raw) => ({ raw, text: clockText(raw, digits) }));
}

function timestamps(digits: number, zone: string) {
  const day = 86_400n * 10n ** BigInt(digits);
  return signed(64n).map((raw) => {
    const ticks = ((raw % day) + day) % day;
    return { raw, text: `${dateText(Number((raw - ticks) / day))}T${clockText(ticks, digits)}${zone}` };
  });
}

const awkward = fc.constantFrom('"', ',', '\n', '\r', '\\', '.', ' ', '\t', '\u0001', 'a', 'é', '😀', '=');

export const SAMPLES = {
  bool: fc.boolean().map(plain),
  int16: signed(16n).map(Number).map(plain),
  int32: signed(32n).map(Number).map(plain),
  int64: signed(64n).map(plain),
  uint64: between(0n, 2n ** 64n - 1n).map(plain),
  // Five digits always survive a float32, so these are the shortest texts.
  float32: fc
    .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -35, max: 33 }))
    .map(([digits, exponent]) => Number(`${digits}e${exponent}`))
    .map((value) => ({ raw: Math.fround(value), text: String(value) })),
  float64: fc.oneof(fc.double(), fc.constantFrom(-0, NaN, Infinity, -Infinity, 5e-324, 0.1)).map(plain),
  'decimal(1,0)': decimals(1, 0),
  'decimal(15,2)': decimals(15, 2),
  'decimal(20,10)': decimals(20, 10),
  'decimal(38,0)': decimals(38, 0),
  'decimal(38,38)': decimals(38, 38),
  decimal: decimals(70, 20).map(({ text }) => plain(text)),
  text: fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: 'grapheme' }), fc.string()).map(plain),
  json: fc.json({ maxDepth: 2 }).map((json) => plain(json === 'null' ? '[null]' : json)),
  bytes: fc.uint8Array().map((raw) => ({ raw, text: Buffer.from(raw).toString('hex') })),
  date: signed(32n).map((days) => ({ raw: Number(days), text: dateText(Number(days)) })),
  time: times(6),
  time_ns: times(9),
  timestamp: timestamps(6, ''),
  timestamp_ns: timestamps(9, ''),
  timestamptz: timestamps(6, 'Z'),
  timestamptz_ns: timestamps(9, 'Z'),
} satisfies Partial<Record<ScalarType, fc.Arbitrary<Sample>>>;

export const SCALAR_TYPES = Object.keys(SAMPLES) as (keyof typeof SAMPLES)[];

export function batchOf(columns: readonly Column[], rows: (string | null)[][]): Batch {
  const builder = new BatchBuilder(columns);
  for (const texts of rows) {
    const row = builder.addRow();
    builder.vectors.forEach((vector, column) => setText(vector, row, texts[column] ?? null));
  }
  return builder.finish();
}

/** A column of each type, named for it, and a list of each. `raws` and `texts` go row by row. */
export function sampleTable(seed: number, rowCount: number, types = SCALAR_TYPES) {
  const columns: Column[] = types.flatMap((type) =>
    ([type, `list<${type}>`] as const).map((name) => ({ name, type: name })),
  );
  const cells = types.flatMap((type) => {
    const scalar = fc.option<Sample>(SAMPLES[type]);
    const list = fc.array(scalar, { maxLength: 3 }).map((items) => ({
      raw: items.map((item) => item && item.raw),
      text: `[${items.map((item) => (item ? jsonOf(type, item) : 'null')).join()}]`,
    }));
    return [scalar, fc.option<Sample>(list)];
  });
  const rows = fc.sample(fc.tuple(...cells), { seed, numRuns: rowCount });
  const texts = rows.map((row) => row.map((cell) => cell && cell.text));
  return {
    columns,
    rows,
    texts,
    raws: rows.map((row) => row.map((cell) => cell && cell.raw)),
    batch: batchOf(columns, texts),
  };
}

export function jsonOf(type: string, { text, raw }: Sample) {
  if (type === 'bytes') return `"${Buffer.from(raw as Uint8Array).toString('base64')}"`;
  const quoted = /^(text|date|time)/.test(type) || (typeof raw === 'number' && !Number.isFinite(raw));
  return quoted ? JSON.stringify(text) : text;
}

export async function* streamOf<Item>(items: Iterable<Item>) {
  for (const item of items) yield await Promise.resolve(item);
}

export async function bytesOf(chunks: AsyncIterable<Uint8Array>) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}
