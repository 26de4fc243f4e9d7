import { isName, readName, type Token } from '@querybasket/core/dialect-kit';
import { lexicon } from './syntax.js';

/** A name in SQL text that may be a table, a view or a user's function. */
export interface Mention {
  /** A part that was left out, as in `shop..orders`, is empty. */
  parts: string[];
  /** It stands where only a table can, and no WITH clause defines it. */
  mustExist: boolean;
}

const BEFORE_A_TABLE = new Set(['FROM', 'JOIN', 'APPLY', ',', '(']);
const AFTER_FROM = new Set(['WHERE', 'GROUP', 'HAVING', 'ORDER', 'OPTION', 'VALUES', 'UNION', 'EXCEPT', 'INTERSECT']);

export function findMentions(tokens: readonly Token[]): Mention[] {
  const mentions: Mention[] = [];
  const defined = definedNames(tokens);
  /** By depth of brackets. */
  const clauses: ('SELECT' | 'FROM' | undefined)[] = [];
  tokens.forEach((token, at) => {
    const { keyword, depth } = token;
    const previous = tokens[at - 1]?.keyword ?? '';
    const beginsTable = clauses[depth] === 'FROM' && BEFORE_A_TABLE.has(previous) && !isComparison(tokens, at - 1);
    if (keyword === '(') clauses[depth + 1] = beginsTable ? 'FROM' : undefined;
    else if (keyword === 'SELECT') clauses[depth] = 'SELECT';
    else if (keyword === 'FROM' && clauses[depth] && !isComparison(tokens, at)) clauses[depth] = 'FROM';
    else if (AFTER_FROM.has(keyword)) clauses[depth] = undefined;
    else if (isName(token) && previous !== '.') {
      const { parts, end } = dottedName(tokens, at);
      const called = tokens[end]?.keyword === '(';
      const mustExist = beginsTable && !called && !(parts.length === 1 && defined.has(parts[0]!.toLowerCase()));
      // A user's scalar function always has its schema.
      if (beginsTable || (called && parts.length > 1)) mentions.push({ parts, mustExist });
    }
  });
  return mentions;
}

/** The FROM of IS DISTINCT FROM. */
function isComparison(tokens: readonly Token[], at: number): boolean {
  return tokens[at]?.keyword === 'FROM' && tokens[at - 1]?.keyword === 'DISTINCT';
}

export function dottedName(tokens: readonly Token[], start: number): { parts: string[]; end: number } {
  const parts = [readName(tokens[start]!, lexicon)];
  let end = start + 1;
  while (tokens[end]?.keyword === '.') parts.push(isName(tokens[++end]) ? readName(tokens[end++]!, lexicon) : '');
  return { parts, end };
}

function definedNames(tokens: readonly Token[]): Set<string> {
  const outer = tokens.filter(({ depth }) => depth === 0);
  const clause =
    outer[0]?.keyword === 'WITH'
      ? outer.slice(
          0,
          outer.findIndex(({ keyword }) => keyword === 'SELECT'),
        )
      : [];
  const names = clause.filter((token, at) => isName(token) && ['WITH', ','].includes(clause[at - 1]?.keyword ?? ''));
  return new Set(names.map((token) => readName(token, lexicon).toLowerCase()));
}
