// The server tests a page's range inside each branch of a union, in that branch's own type. So a range over the text
// of `SELECT id … UNION ALL SELECT name …` compares the ids as numbers, and loses some.
import {
  outlineQuery,
  sliceText,
  tokenise,
  unlessRefused,
  type Lexicon,
  type Token,
} from '@querybasket/core/dialect-kit';
import type { Field } from '../protocol/packets.js';
import type { Server } from '../connect/server.js';
import { viewLexicon, type Sources } from './sources.js';
import { createSyntax } from '../sql/syntax.js';
import { toColumn } from '../values/types.js';

const OPERATORS = new Set(['UNION', 'INTERSECT', 'EXCEPT', 'MINUS']);
/** Types that compare alike. */
const KINDS = [/int$|^(decimal|float|double)$/, /^((var)?char|text)$/, /^((var)?binary|blob)$/, /^date(time)?$/];

/** Finds a union whose branches give a column different types. Returns the reason not to split, as a clause. */
export async function findMixedUnion(server: Server, sql: string, { views }: Sources): Promise<string | undefined> {
  const unions = [
    ...unionsIn(sql, createSyntax(server).lexicon),
    ...views.flatMap(({ definition }) => unionsIn(definition, viewLexicon(server))),
  ];
  for (const branches of unions) {
    const columns: string[][] = [];
    for (const branch of branches) {
      const fields = await describeBranch(server, branch);
      if (!fields) return 'the types in a branch of its union cannot be checked';
      for (const [at, field] of fields.entries()) {
        const { native } = toColumn(field);
        const other = (columns[at] ??= []).find((earlier) => !compareAlike(earlier, native));
        if (other) return `column ${at + 1} of its union is ${other} in one branch and ${native} in another`;
        if (!columns[at].includes(native)) columns[at].push(native);
      }
    }
  }
  return undefined;
}

function compareAlike(...types: [string, string]): boolean {
  const [left, right] = types.map((type) => /^\w+/.exec(type)![0]) as [string, string];
  if (left === 'null' || right === 'null') return true;
  // A quotient is compared at its own scale, but keeps more digits in a union of a larger one.
  if (left === 'decimal' && right === 'decimal') return types[0].split(',')[1] === types[1].split(',')[1];
  return left === right || KINDS.some((kind) => kind.test(left) && kind.test(right));
}

/** The branches of each union that a range could reach, each as a query by itself. */
function unionsIn(sql: string, lexicon: Lexicon): string[][] {
  const { prefix, text, combinesQueries } = outlineQuery(sql, lexicon);
  if (!combinesQueries) return [];
  const tokens = tokenise(text, lexicon);
  const groups = tokens.flatMap(({ keyword, depth }, at) => {
    if (keyword !== '(' || /^(IN|EXISTS)$/.test(tokens[at - 1]?.keyword ?? '')) return [];
    let end = at + 1;
    while (tokens[end]!.depth > depth) end++;
    return [tokens.slice(at + 1, end)];
  });
  return [tokens.filter(({ start }) => start >= prefix.length), ...groups]
    .map(splitBranches)
    .filter((branches) => branches.length > 1)
    .map((branches) => branches.map((branch) => `${prefix} ${sliceText(text, branch)}`));
}

function splitBranches(tokens: readonly Token[]): Token[][] {
  const branches: Token[][] = [[]];
  for (const [at, token] of tokens.entries()) {
    const keyword = token.depth === tokens[0]!.depth ? token.keyword : '';
    // An index hint says FOR ORDER BY.
    if (keyword === 'ORDER' && tokens[at - 1]?.keyword !== 'FOR') break;
    if (OPERATORS.has(keyword)) branches.push([]);
    else if (branches.at(-1)!.length > 0 || !/^(ALL|DISTINCT)$/.test(keyword)) branches.at(-1)!.push(token);
  }
  return branches;
}

/** Undefined where a branch cannot stand alone, as when it names a table outside it. */
async function describeBranch({ channel }: Server, branch: string): Promise<Field[] | undefined> {
  return (await unlessRefused(channel.describe(branch)))?.fields;
}
