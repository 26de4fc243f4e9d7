import { DOUBLE_QUOTED, enclose, SINGLE_QUOTED } from '@querybasket/core/dialect-kit';

export const lexicon = {
  strings: [SINGLE_QUOTED],
  quotedNames: [DOUBLE_QUOTED],
  lineComment: /--[^\n]*/y,
  nestedComments: true,
  codeComment: /\/\*!\d*/y,
  placeholder: /\?|\$\d+/y,
  nameCase: 'lower',
  statementWords: ['EXEC'],
  trailerWord: 'OPTION',
};

export const syntax = {
  lexicon,
  quoteName: (name) => enclose(name, '"'),
  literal: ({ type, text }) => (text === null ? 'NULL' : type === 'text' ? enclose(text, "'") : text),
};
