import { hasCode, toParameter, type ColumnType, type ScalarType } from '@querybasket/core/dialect-kit';
import { getKind } from '../query/types.js';
import { canonical, computePartition } from './key.js';
import { invalidLayout, PARTITIONS, type KeyValue, type TableLayout } from './layout.js';

type Range = [node: string, from: string | null, to: string | null];

/** A placement in one spelling, with canonical keys, so that two are the same exactly where their JSON is. */
export type Spread =
  | { by: 'hash'; map: string[] }
  | { by: 'modulo'; nodes: string[] }
  | { by: 'list'; owners: [key: string, node: string][] }
  | { by: 'range'; numeric: boolean; ranges: Range[] };

export function hashSpread(map: readonly string[]): Spread {
  return { by: 'hash', map: Array.from({ length: PARTITIONS }, (_, partition) => map[partition % map.length]!) };
}

/** `type` is that of the key's first column. */
export function normalisePlacement(
  { name, nodes, placement = 'hash' }: TableLayout & { name: string },
  type: ColumnType,
): Spread {
  const refuse = (fault: string): never => {
    throw invalidLayout(`tables.${name}.placement: ${fault}`);
  };
  const numeric = getKind(type) === 'number';
  const toCanonicalKey = (value: KeyValue): string =>
    canonicalValue(value, type) ?? refuse(`${JSON.stringify(value)} is not a value of the key's type, ${type}`);

  if (placement === 'hash') return hashSpread(nodes);
  if (placement === 'modulo')
    return numeric ? { by: 'modulo', nodes: [...nodes] } : refuse('modulo needs a numeric key');
  if ('hash' in placement) return hashSpread(placement.hash.map);
  if ('list' in placement) {
    const owners = new Map<string, string>();
    for (const [node, values] of Object.entries(placement.list)) {
      for (const key of values.map(toCanonicalKey)) {
        if ((owners.get(key) ?? node) !== node) refuse(`"${key}" is listed for two nodes`);
        owners.set(key, node);
      }
    }
    return { by: 'list', owners: [...owners].sort(([left], [right]) => compareText(left, right)) };
  }
  const compare = numeric ? compareNumbers : compareText;
  const ranges = Object.entries(placement.range)
    .map(([node, [from, to]]): Range => [
      node,
      from === null ? null : toCanonicalKey(from),
      to === null ? null : toCanonicalKey(to),
    ])
    .sort(([, left], [, right]) => (left === null ? -1 : right === null ? 1 : compare(left, right)));
  for (const [at, [node, from, to]] of ranges.entries()) {
    if (from !== null && to !== null && compare(from, to) >= 0) refuse(`the range of ${node} is empty`);
    const [next, start] = ranges[at + 1] ?? [];
    if (next && (to === null || start === null || compare(to, start!) > 0)) refuse(`${node} and ${next} overlap`);
  }
  return { by: 'range', numeric, ranges };
}

/** Gives the node of a canonical key, or undefined where none owns it. Only a hash gives NULL an owner. */
export function createOwnerFinder(spread: Spread): (key: string | null) => string | undefined {
  switch (spread.by) {
    case 'hash':
      return (key) => spread.map[computePartition(key)];
    case 'modulo': {
      const count = BigInt(spread.nodes.length);
      return (key) =>
        key !== null && /^-?\d+$/.test(key) ? spread.nodes[Number(((BigInt(key) % count) + count) % count)] : undefined;
    }
    case 'list': {
      const owners = new Map<string | null, string>(spread.owners);
      return (key) => owners.get(key);
    }
    case 'range': {
      const compare = spread.numeric ? compareNumbers : compareText;
      const holds = (key: string, [, from, to]: Range): boolean =>
        (from === null || compare(from, key) <= 0) && (to === null || compare(key, to) < 0);
      return (key) => (key === null ? undefined : spread.ranges.find((range) => holds(key, range))?.[0]);
    }
  }
}

function canonicalValue(value: KeyValue, type: ColumnType): string | undefined {
  // 10 could have been meant for '010'.
  if (getKind(type) === 'text' && typeof value !== 'string') return undefined;
  try {
    const given = { type: getKind(type) === 'number' ? 'decimal' : (type as ScalarType), text: String(value) };
    return canonical(type)(toParameter(given).text!);
  } catch (error) {
    if (hasCode(error, 'INVALID_OPTION')) return undefined;
    throw error;
  }
}

function compareText(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

/** NaN for what is no number, which is then in no range. */
function compareNumbers(left: string, right: string): number {
  const rough = Number(left) - Number(right);
  if (rough !== 0 || !/^-?\d+(\.\d+)?$/.test(left) || !/^-?\d+(\.\d+)?$/.test(right)) return rough;
  const places = Math.max(left.length, right.length);
  const scaled = (text: string): bigint => {
    const [whole, fraction = ''] = text.split('.');
    return BigInt(whole + fraction.padEnd(places, '0'));
  };
  return Number(scaled(left) - scaled(right));
}
