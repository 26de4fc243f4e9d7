import { tokenise, type Token } from '@querybasket/core/dialect-kit';
import { antlr4tsSQL, SQLDialect } from 'antlr4ts-sql';
import { lexicon } from '../src/sql/syntax.js';

const grammar = new antlr4tsSQL(SQLDialect.TSQL);

/** What an independent T-SQL grammar says against a batch. */
export function grammarFaults(sql: string) {
  const faults: string[] = [];
  const listeners = [{ syntaxError: (...report: unknown[]) => void faults.push(String(report[4]).slice(0, 80)) }];
  grammar.getParseTree(grammar.getParser(grammar.getTokens(sql, listeners), listeners));
  return faults;
}

/** The tokens directly inside each pair of brackets, after those outside all brackets. */
function scopesOf(tokens: Token[]) {
  const inside = tokens.flatMap((open, at) => {
    if (open.text !== '(') return [];
    const end = tokens.findIndex((token, later) => later > at && token.depth === open.depth);
    const own = tokens.slice(at + 1, end).filter(({ depth }) => depth === open.depth + 1);
    return [{ own, before: tokens[at - 1], after: tokens.slice(end + 1), nested: true }];
  });
  return [{ own: tokens.filter(({ depth }) => depth === 0), before: undefined, after: [], nested: false }, ...inside];
}

function itemsOf(tokens: Token[]) {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ',' && token.depth === tokens[0]!.depth) items.push([]);
    else items.at(-1)!.push(token);
  }
  return items;
}

const repeats = (texts: string[]) => new Set(texts.map((text) => text.toLowerCase())).size < texts.length;
const spelt = (tokens: Token[]) => tokens.map(({ text }) => text).join(' ');

/** Rules of Microsoft's reference for SELECT, which the grammar does not enforce. */
export function ruleFaults(sql: string) {
  const tokens = tokenise(sql, lexicon);
  return scopesOf(tokens).flatMap(({ own, before, after, nested }) => {
    const at = (word: string) => own.findIndex(({ text }) => text.toUpperCase() === word);
    const has = (word: string) => at(word) >= 0;
    if (!has('SELECT')) return [];
    const derived = nested && /^(FROM|JOIN)$/.test(before!.keyword);
    const [alias, bracket] = after[0]?.keyword === 'AS' ? after.slice(1) : after;
    const listed = bracket?.text === '(';
    const items = itemsOf(own.slice(at('SELECT') + 1, has('FROM') ? at('FROM') : undefined));
    const names = listed
      ? itemsOf(
          after.slice(
            after.indexOf(bracket) + 1,
            after.findIndex(({ text }) => text === ')'),
          ),
        ).map(spelt)
      : items.map((item) => item.at(-1)!.text);
    const named = (item: Token[]) => item.length === 1 || ['AS', '.'].includes(item.at(-2)!.keyword);
    const end = own.find((token, index) => index > at('ORDER') && /^(OFFSET|OPTION)$/.test(token.keyword)) ?? {
      start: own.at(-1)!.end,
    };
    const order = has('ORDER')
      ? tokens.filter(({ start }) => start > own[at('ORDER') + 1]!.start && start < end.start)
      : [];
    const rules = {
      'WITH in brackets': nested && own[0]!.keyword === 'WITH',
      'OPTION in brackets': nested && has('OPTION'),
      'an inner ORDER BY with no limit': nested && has('ORDER') && !has('TOP') && !has('OFFSET'),
      'OFFSET with no ORDER BY': has('OFFSET') && !has('ORDER'),
      'FETCH with no OFFSET': has('FETCH') && !has('OFFSET'),
      'FETCH of no rows': has('FETCH') && own[at('FETCH') + 2]!.text === '0',
      'TOP with OFFSET': has('TOP') && has('OFFSET'),
      'a derived table with no alias': derived && (!alias || /^(WHERE|ORDER|\))$/.test(alias.keyword)),
      'an unnamed derived column': derived && !listed && !items.every(named),
      'a repeated derived column': derived && repeats(names),
      'a repeated sort column':
        order.length > 0 && repeats(itemsOf(order).map((term) => spelt(term).replace(/ DESC$/, ''))),
      'a word of another engine': has('LIMIT') || has('NULLS'),
    };
    return Object.entries(rules).flatMap(([rule, broken]) => (broken ? [rule] : []));
  });
}

export const faultsOf = (sql: string) => [...grammarFaults(sql), ...ruleFaults(sql)];
