import { tokenise } from '@querybasket/core/dialect-kit';
import { createLexicon } from '@querybasket/postgres/internal';
import { describe, expect, it } from 'vitest';

const texts = (sql: string, standardStrings = true) =>
  tokenise(sql, createLexicon(standardStrings)).map(({ text }) => text);

describe('the lexicon', () => {
  it.each([`'a\\'`, `E'a\\';'''`, `e'a' -- c\n'\\';'`, `$$ ';) $$`, `$a$ $$ ; $b$ $a$`, `"a"";"`, 'a$b$', '$12'])(
    'takes %j as one token',
    (token) => expect(texts(`${token} /* /* ; */ ; */ x`)).toEqual([token, 'x']),
  );

  it('lets a backslash escape in every string when strings are not standard', () => {
    expect(texts(`'a\\';' x`, false)).toEqual([`'a\\';'`, 'x']);
  });
});
