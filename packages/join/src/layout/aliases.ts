import type { Databases } from '../nodes.js';
import { invalidLayout, type Layout, type Placement, type TableLayout } from './layout.js';

/** Gives a database that has several node names the first of them, so that all of its tables share one snapshot. */
export function mergeAliases({ tables, readOnly }: Layout, nodes: Databases): Layout {
  const rename = (node: string): string => Object.keys(nodes).find((name) => nodes[name] === nodes[node]) ?? node;
  const renamed = Object.entries(tables).map(([name, table]): [string, TableLayout] => {
    const own = table.nodes.map(rename);
    if (new Set(own).size < own.length) {
      throw invalidLayout(`tables.${name}.nodes: two nodes are the same database, so its rows would count twice`);
    }
    return [name, { ...table, nodes: own, placement: table.placement && renameOwners(table.placement, rename) }];
  });
  const refused = new Set(readOnly?.map(rename));
  const names = new Set([...Object.keys(nodes), ...refused]);
  return { tables: Object.fromEntries(renamed), readOnly: [...names].filter((node) => refused.has(rename(node))) };
}

function renameOwners(placement: Placement, rename: (node: string) => string): Placement {
  const renameKeys = <Value>(owners: Readonly<Record<string, Value>>): Record<string, Value> =>
    Object.fromEntries(Object.entries(owners).map(([node, value]) => [rename(node), value]));
  if (typeof placement === 'string') return placement;
  if ('hash' in placement) return { hash: { map: placement.hash.map.map(rename) } };
  return 'list' in placement ? { list: renameKeys(placement.list) } : { range: renameKeys(placement.range) };
}
