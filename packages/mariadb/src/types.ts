// The types that MariaDB has and MySQL lacks.
import type { Comparison, DescribedColumn } from '@querybasket/core/dialect-kit';
import { orderedBy, quoteText } from '@querybasket/mysql/internal';

export function compare({ native, collation }: DescribedColumn): Comparison | undefined {
  if (/^(uuid|inet[46])$/.test(native)) return orderedBy((text) => `CAST(${quoteText(text)} AS ${native})`);
  // An index pads a CHAR with spaces, which such a collation does not ignore, so it disagrees with a comparison.
  if (native.startsWith('char') && collation?.name.includes('nopad')) {
    return { sortable: false, exactOrder: (expression) => [`HEX(${expression})`] };
  }
  return undefined;
}

/** Halfway in each of the two orders: the older versions of UUID sort by their last group first. */
export function uuidProbes(low: string, high: string): string[] {
  const [lows, highs] = [low.split('-'), high.split('-')];
  const differing = lows.flatMap((group, at) => (group === highs[at] ? [] : [at]));
  return [differing.at(-1)!, differing[0]!].map((at) => {
    const middle = (BigInt(`0x${lows[at]}`) + BigInt(`0x${highs[at]}`) + 1n) / 2n;
    return highs.with(at, middle.toString(16).padStart(lows[at]!.length, '0')).join('-');
  });
}
