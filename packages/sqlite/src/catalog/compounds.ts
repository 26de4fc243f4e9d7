import { sliceText, tokenise, type Token } from '@querybasket/core/dialect-kit';
import { unlessRejected } from '../errors.js';
import type { Handle } from '../connect/handle.js';
import { hasWord, type Source } from './sources.js';
import { lexicon, overRows, positionalNames, REAL_TEXT } from '../sql/syntax.js';
import { parseAffinity } from '../values/types.js';

export const SET_OPERATORS = ['UNION', 'INTERSECT', 'EXCEPT'];

/**
 * Whether a column may come from parts that differ in affinity or collation. As a subquery it then takes one part's:
 * integers turn into reals, and `<` disagrees with ORDER BY. True wherever that cannot be ruled out.
 */
export function mixesAffinities(handle: Handle, texts: readonly Source[]): boolean {
  // These give an expression an affinity that no declared type shows.
  const hidden = hasWord(texts, 'CAST', 'COLLATE');
  if (hidden && hasWord(texts, 'VALUES')) return true;
  if (hasWord(texts, 'FULL', 'RIGHT') && hasWord(texts, 'USING', 'NATURAL')) return true;
  return texts.some((text) =>
    findCompounds(text).some((arms) => {
      const signatures = new Set(arms.map((arm) => unlessRejected(() => describeArm(handle, arm, hidden))));
      return signatures.size > 1 || signatures.has(undefined);
    }),
  );
}

function describeArm(handle: Handle, sql: string, hidden: boolean): string | undefined {
  const columns = handle.db.prepare(sql).columns();
  if (hidden && columns.some(({ type }) => !type)) return undefined;
  const affinities = columns.map(({ type }) => (type?.toUpperCase() === 'ANY' ? 'ANY' : parseAffinity(type ?? '')));
  return [...affinities, ...findCollations(handle, sql, columns.length)].join();
}

/** The SELECTs (arms) of each compound query, each as a query of its own. */
function findCompounds({ sql, tokens, shaping }: Source): string[][] {
  const startsArm = ({ keyword }: Token): boolean => keyword === 'SELECT' || keyword === 'VALUES';
  const bodyAt = tokens.findIndex((token) => token.depth === 0 && startsArm(token));
  const prefix = sliceText(sql, tokens.slice(0, bodyAt));
  const compounds: string[][] = [];
  const open: { arms: string[]; start?: Token; nestedWith?: boolean }[] = [];
  let previous: Token | undefined;
  const endArm = (level: (typeof open)[number] | undefined): void => {
    if (!level?.start) return;
    // An inner WITH could hide a table, so its arms are made to fail rather than be judged by that table.
    const scope = open.some((outer) => outer?.nestedWith) ? 'WITH' : prefix;
    if (level.arms.push(`${scope}\n${sql.slice(level.start.start, previous?.end)}`) === 2) compounds.push(level.arms);
    level.start = undefined;
  };
  const counted = new Set(shaping);
  for (const token of tokens) {
    const { keyword, depth } = token;
    if (keyword === ')') endArm(open[depth + 1]);
    open.length = depth + 1;
    const level = (open[depth] ??= { arms: [] });
    if (keyword === 'WITH' && depth > 0) level.nestedWith = true;
    if (startsArm(token) && counted.has(token)) level.start = token;
    if ([...SET_OPERATORS, 'ORDER', 'LIMIT'].includes(keyword)) endArm(level);
    previous = token;
  }
  endArm(open[0]);
  return compounds;
}

/** No pragma gives a column's collation, but the program for `max(column, column)` names it. */
export function findCollations(handle: Handle, sql: string, columnCount: number): string[] {
  const list = positionalNames(columnCount).map((name) => `${REAL_TEXT}(max(${name}, ${name}))`);
  const program = handle.rows<{ opcode: string; p4: string | null }>(
    `EXPLAIN ${overRows(sql, columnCount, list.join(', '))}`,
    ...tokenise(sql, lexicon).flatMap(({ text }) => (text === '?' ? [null] : [])),
  );
  const collations: string[] = [];
  let latest = '';
  for (const { opcode, p4 } of program) {
    if (opcode === 'CollSeq') latest = p4?.replace(/-\w+$/, '').toUpperCase() ?? '';
    if (opcode === 'Function' && p4?.startsWith(REAL_TEXT)) collations.push(latest);
  }
  return collations.slice(-columnCount);
}
