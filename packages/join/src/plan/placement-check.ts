import type { Spread } from '../layout/placement.js';
import { PARTITIONS } from '../layout/layout.js';
import type { Field } from '../query/expression.js';
import { isInteger, getKind } from '../query/types.js';
import type { PlacementCheck, Read } from './plan.js';
import { selectFrom, type Assumption, type Part, type Relation } from './relation.js';
import type { Shard, SurveyedTable } from './survey.js';

/** One column of a key on one node. `plain` is set where the server's value is the one that placement goes by. */
interface KeyColumn {
  sql: string;
  plain?: 'integer' | 'text';
}

/**
 * The queries that test a table's placement. Only rows that pass the table's filters can change the result, so only
 * those are tested. Each server leaves out the keys that it can prove are its own, and the client judges the rest.
 */
export function buildPlacementCheck(
  table: SurveyedTable,
  relation: Relation,
  assumptions: readonly Assumption[],
): PlacementCheck {
  const { fields, spread } = relation.keys[0]!;
  const reads = relation.parts.map((part, at): Read => {
    const key = fields.map((field) => describeKeyColumn(table, table.shards[at]!, part, field));
    const stray = renderStrayTest(part, key, spread);
    const list = fields.map((field, column) => {
      const { sql } = key[column]!;
      return field.type === 'text' && !part.stored(field)!.exact ? part.site.engine.exact(sql) : sql;
    });
    const select = selectFrom({ ...part, where: stray ? [...part.where, stray] : part.where }, list);
    // Hashed keys seldom repeat, so removing repeats would cost the server more than sending them.
    const sql = spread.by === 'hash' ? select : select.replace('SELECT', 'SELECT DISTINCT');
    return { node: part.site.name, sql, split: false, readsTables: true, estimatedRows: 0 };
  });
  return {
    table: table.layout.name,
    reads,
    columns: fields.map(({ type }, at) => ({ name: table.keyColumns()[at]!, type })),
    spread,
    toleratesUnowned: assumptions.every(({ toleratesUnowned }) => toleratesUnowned),
  };
}

function describeKeyColumn(table: SurveyedTable, shard: Shard, part: Part, field: Field): KeyColumn {
  const { sql } = part.stored(field)!;
  const { type, collation } = table.getColumn(shard, field);
  if (isInteger(type) && getKind(field.type) === 'number') return { sql, plain: 'integer' };
  return type === 'text' && field.type === 'text' && collation ? { sql, plain: 'text' } : { sql };
}

/** A condition that holds for every key that is not this node's. Undefined where the server cannot tell. */
function renderStrayTest({ site }: Part, key: readonly KeyColumn[], spread: Spread): string | undefined {
  const { name, engine, syntax } = site;
  if (!key.every(({ plain }) => plain)) return undefined;
  if (spread.by === 'hash') {
    const own = spread.map.flatMap((node, partition) => (node === name ? [partition] : []));
    const crc = engine.keyCrc32?.(key.map(({ sql, plain }) => ({ sql, text: plain === 'text' })));
    if (!crc || own.length === 0) return undefined;
    return `${syntax.remainder(`coalesce(${crc}, 0)`, PARTITIONS)} NOT IN (${own.join(', ')})`;
  }

  const { sql, plain } = key[0]!;
  if (plain !== 'integer' || spread.by === 'list') return undefined;
  const tests: string[] = [];
  if (spread.by === 'modulo') {
    const [own, count] = [spread.nodes.indexOf(name), spread.nodes.length];
    // The remainder of a negative key is negative.
    tests.push(`${syntax.remainder(sql, count)} NOT IN (${own}, ${own - count})`);
  } else {
    const [, ...ends] = spread.ranges.find(([node]) => node === name) ?? [];
    const [from, to] = ends;
    if (ends.length === 0 || !ends.every((end) => end === null || /^-?\d{1,18}$/.test(end))) return undefined;
    if (from !== null) tests.push(`${sql} < ${from}`);
    if (to !== null) tests.push(`${sql} >= ${to}`);
  }
  if (engine.isNotInteger) tests.push(engine.isNotInteger(sql));
  return tests.length > 0 ? `(${tests.join(' OR ')})` : undefined;
}
