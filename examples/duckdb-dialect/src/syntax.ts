import { standardSyntax, type Syntax } from '@querybasket/core/dialect-kit';

const ESCAPED_STRING = /e'(?:[^'\\]|\\.|'')*'/isy;
const DOLLAR_STRING = /(\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$).*?\1/isy;

export const syntax: Syntax = {
  ...standardSyntax,
  lexicon: {
    ...standardSyntax.lexicon,
    strings: [...standardSyntax.lexicon.strings, ESCAPED_STRING, DOLLAR_STRING],
    placeholder: /\?|\$\d+/y,
  },
  nullsAlwaysLast: true,
  // Integers and decimals are keys, as in the standard. The bytes of a value's text tell apart what a collation does not.
  compare: (column) => ({
    ...standardSyntax.compare(column),
    sortable: true,
    exactOrder: (expression) => [`encode(CAST(${expression} AS VARCHAR))`],
  }),
};
