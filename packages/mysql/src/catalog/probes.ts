// Guesses at values between two keys, best first, in the text of their codec. A guess may be wrong.
import { decimalText, type DescribedColumn } from '@querybasket/core/dialect-kit';

/** Most collations put these in this order, and ignore their case. */
const ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';

export function probesBetween({ native, type, collation }: DescribedColumn, low: string, high: string): string[] {
  if (type === 'bytes' || type === 'text') {
    const unicode = collation?.name.startsWith('utf8') ?? false;
    if (/^(ucs2|utf16|utf32)/.test(collation?.name ?? '')) return [];
    const encoding = unicode ? 'utf8' : 'latin1';
    const [lower, upper] = [low, high].map((hex) => Buffer.from(hex, 'hex').toString(encoding)) as [string, string];
    // Only some bytes are characters in a character set of several bytes.
    const valid = (text: string): boolean => unicode || type === 'bytes' || /^[ -~]*$/.test(text);
    return texts(lower, upper, collation?.equality === 'loose')
      .filter((text) => valid(text) && !/\p{Surrogate}/u.test(text))
      .map((text) => Buffer.from(text, encoding).toString('hex').toUpperCase());
  }
  if (native === 'date' || native.startsWith('datetime')) {
    const [start, end] = [low, high].map((text) =>
      Date.parse(`${text.replace(' ', 'T')}${text.length > 10 ? 'Z' : ''}`),
    );
    const middle = new Date((start! + end!) / 2).toISOString();
    return [middle.slice(0, native === 'date' ? 10 : -1).replace('T', ' ')];
  }
  return /^-?[\d.]+$/.test(low) ? numbers(low, high) : [];
}

/** Gives the midpoint, and then the quartiles in case the keys near the midpoint cannot be boundaries. */
function numbers(low: string, high: string): string[] {
  const scale = high.split('.')[1]?.length ?? 0;
  const [start, end] = [low, high].map((text) => BigInt(text.replace('.', ''))) as [bigint, bigint];
  return [2n, 1n, 3n].map((quarters) => decimalText(end - ((end - start) * (4n - quarters)) / 4n, scale));
}

function texts(low: string, high: string, caseless: boolean): string[] {
  const fold = (character = ''): string => (caseless ? character.toUpperCase() : character);
  const [lows, highs] = [[...low], [...high]];
  const at = highs.findIndex((character, index) => fold(character) !== fold(lows[index]));
  if (at < 0) return [];
  const [from, to] = [fold(lows[at]), fold(highs[at])];
  const middle = (start: number, end: number): number => Math.ceil((start + end) / 2);
  const lettered =
    caseless && ALPHABET.includes(to) ? ALPHABET[middle(ALPHABET.indexOf(from), ALPHABET.indexOf(to))]! : [];
  const coded = String.fromCodePoint(middle(from.codePointAt(0) ?? 0, to.codePointAt(0)!));
  return [lettered, coded, highs[at]!].flat().map((character) => highs.slice(0, at).join('') + character);
}
