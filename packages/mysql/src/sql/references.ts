import { isName, readName, tokenise, type Lexicon, type TableName, type Token } from '@querybasket/core/dialect-kit';

const BEFORE_A_TABLE = new Set(['FROM', 'JOIN', 'STRAIGHT_JOIN', 'TABLE']);
const AFTER_THE_TABLES = new Set(['SELECT', 'WHERE', 'GROUP', 'HAVING', 'ORDER', 'LIMIT', 'WINDOW', 'VALUES', 'WITH']);
/** A name may begin with digits, as in logs.2024_01, where core would see numbers. These are its dot, and itself. */
const DOT_BEFORE_DIGIT = /(?<=[\w$`"\u0080-\uffff])\.(?=\d)/y;
const DIGIT_NAME = /(?:(?<=\.)|(?!\d+e[+-]?\d)(?=\d+[a-z_$\u0080-\uffff]))\d[\w$\u0080-\uffff]*/iy;

/** What a statement's tokens name. It may hold too much, such as the `d` of EXTRACT(DAY FROM d), but not too little. */
export interface References {
  tokens: Token[];
  /** Tables, views and common table expressions. */
  tables: TableName[];
  /** It selects from a subquery or a common table expression. */
  derived: boolean;
}

export function findReferences(sql: string, lexicon: Lexicon): References {
  const tokens = tokeniseWithDigitNames(sql, lexicon).filter(({ kind }) => kind !== 'codeComment');
  const references: References = { tokens, tables: [], derived: false };
  /** By depth, whether a comma there comes before a table. */
  const amongTables: boolean[] = [];
  let tableDue = false;
  tokens.forEach((token, at) => {
    const { keyword, depth } = token;
    // An index hint says FOR ORDER BY in the middle of a FROM clause.
    if (AFTER_THE_TABLES.has(keyword) && tokens[at - 1]?.keyword !== 'FOR') {
      references.derived ||= tableDue || (keyword === 'WITH' && tokens[at + 1]?.keyword !== 'ROLLUP');
      amongTables[depth] = tableDue = false;
    } else if (BEFORE_A_TABLE.has(keyword) && (keyword !== 'STRAIGHT_JOIN' || amongTables[depth]))
      amongTables[depth] = tableDue = true;
    else if (keyword === '(') amongTables[depth + 1] = tableDue;
    else if (keyword === ',') tableDue = amongTables[depth] ?? false;
    else if (tableDue && isName(token) && keyword !== 'LATERAL' && tokens[at - 1]?.keyword !== '{') {
      const parts = tokens[at + 1]?.keyword === '.' && isName(tokens[at + 2]) ? [token, tokens[at + 2]!] : [token];
      references.tables.push(parts.map((part) => readName(part, lexicon)));
      tableDue = false;
    }
  });
  return references;
}

function tokeniseWithDigitNames(sql: string, lexicon: Lexicon): Token[] {
  const quotedNames = [...lexicon.quotedNames, DOT_BEFORE_DIGIT, DIGIT_NAME];
  return tokenise(sql, { ...lexicon, quotedNames }).map((token): Token => {
    if (token.text === '.') return { ...token, kind: 'symbol', keyword: '.' };
    return token.kind === 'quotedName' && /^\d/.test(token.text) ? { ...token, kind: 'word' } : token;
  });
}
