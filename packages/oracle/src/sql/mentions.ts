import { isName, readName, type TableName, type Token } from '@querybasket/core/dialect-kit';
import { lexicon } from './syntax.js';

const AFTER_FROM = ['SELECT', 'WHERE', 'GROUP', 'HAVING', 'ORDER', 'CONNECT', 'START', 'MODEL', 'FETCH', 'OFFSET'];
const BEFORE_A_TABLE = ['FROM', 'JOIN', 'APPLY', ',', '('];

interface Mention {
  name: TableName;
  /** It stands where a table or a view may. Any name may be a function, as one with no arguments needs no brackets. */
  inFrom: boolean;
}

/** Every dotted name among the tokens, once. Keywords and columns are among them. */
export function findMentions(tokens: readonly Token[]): Mention[] {
  const mentions = new Map<string, Mention>();
  const inFromAt: boolean[] = [];
  tokens.forEach((token, at) => {
    const { keyword, depth } = token;
    const before = tokens[at - 1]?.keyword ?? '';
    if (keyword === '(') inFromAt[depth + 1] = inFromAt[depth] === true && BEFORE_A_TABLE.includes(before);
    else if (keyword === 'FROM' || AFTER_FROM.includes(keyword)) inFromAt[depth] = keyword === 'FROM';
    if (!isName(token) || before === '.') return;
    const name = [readName(token, lexicon)];
    for (let next = at + 2; tokens[next - 1]?.keyword === '.' && isName(tokens[next]); next += 2) {
      name.push(readName(tokens[next]!, lexicon));
    }
    const mention = { name, inFrom: inFromAt[depth] === true && BEFORE_A_TABLE.includes(before) };
    mentions.set(JSON.stringify(mention), mention);
  });
  return [...mentions.values()];
}
