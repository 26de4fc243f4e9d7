import { QueryBasketError, tokenise, tokeniseAsShown, type Lexicon, type Token } from '@querybasket/core/dialect-kit';

const MARKER = /^:qb_parameter_(\d+)$/;

export interface Template {
  /** With a marker for each parameter, so that it can be outlined and rearranged as any SQL can. */
  sql: string;
  /** The text between each pair of braces. */
  expressions: string[];
}

/** Finds the braces that stand outside strings, names and comments. */
export function parseTemplate(text: string, lexicon: Lexicon): Template {
  const expressions: string[] = [];
  let sql = '';
  let copied = 0;
  let opening: Token | undefined;
  tokeniseAsShown(text, lexicon).forEach((token, at, tokens) => {
    const previous = tokens[at - 1];
    if (opening) {
      if (token.keyword !== '}') return;
      const number = expressions.push(text.slice(opening.end, token.start).trim());
      sql += `${text.slice(copied, opening.start)} :qb_parameter_${number - 1} `;
      [copied, opening] = [token.end, undefined];
    } else if (token.keyword === '{' || token.keyword === '}') {
      if (previous?.keyword === '\\' && previous.end === token.start) {
        sql += text.slice(copied, previous.start);
        copied = token.start;
      } else if (token.keyword === '{') opening = token;
      else throw malformed('a brace that was never opened');
    } else if (isPlaceholder(token, lexicon)) throw malformed(`the placeholder ${token.text}`);
  });
  if (opening) throw malformed('a brace that is never closed');
  return { sql: sql + text.slice(copied), expressions };
}

/** Which parameter a token marks, counted from 0. */
export function parameterAt({ kind, text }: Token): number | undefined {
  const number = kind === 'placeholder' ? MARKER.exec(text)?.[1] : undefined;
  return number === undefined ? undefined : Number(number);
}

/** An extract's parameters are written `:name`. Only the server's refusal shows that one here was no part of the SQL. */
export function withHintOnBraces(error: QueryBasketError, marked: string, lexicon: Lexicon): QueryBasketError {
  const named = tokenise(marked, lexicon).find((token) => token.kind === 'placeholder' && !MARKER.test(token.text));
  if (!named) return error;
  const remedy = `${error.remedy} If ${named.text} is a parameter, write it as {${named.text.slice(1)}}.`;
  return new QueryBasketError(error.code, error.message, { remedy, cause: error });
}

/** SQL cut at its markers. */
export class MarkedSql {
  /** The parameter at each marker, from left to right. */
  readonly parameters: number[] = [];
  private readonly pieces: string[] = [];

  constructor(sql: string, lexicon: Lexicon) {
    let copied = 0;
    for (const token of tokenise(sql, lexicon)) {
      const parameter = parameterAt(token);
      if (parameter === undefined) continue;
      this.parameters.push(parameter);
      this.pieces.push(sql.slice(copied, token.start));
      copied = token.end;
    }
    this.pieces.push(sql.slice(copied));
  }

  fill(textFor: (parameter: number, at: number) => string): string {
    return this.parameters.reduce(
      (sql, parameter, at) => sql + textFor(parameter, at) + this.pieces[at + 1]!,
      this.pieces[0]!,
    );
  }
}

/** The engine's own kind. `:name` may be something else, such as part of an array's slice. */
function isPlaceholder(token: Token, { placeholder }: Lexicon): boolean {
  if (token.kind !== 'placeholder') return false;
  return parameterAt(token) !== undefined || new RegExp(placeholder).test(token.text);
}

function malformed(fault: string): QueryBasketError {
  return new QueryBasketError('INVALID_QUERY', `The statement has ${fault}.`, {
    remedy: 'Write each parameter as {expression}, and a brace that belongs to the SQL as \\{ or \\}.',
  });
}
