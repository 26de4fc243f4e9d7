// Finds each parameter's type on engines that do not report it. The statement's text shows which expression a
// parameter stands beside, and the server says what type that expression has.
import { tokenise, type FullExecutor, type OperandType } from '@querybasket/core/dialect-kit';
import { unlessRejected } from '../link.js';
import { MarkedSql, parameterAt } from '../template.js';
import { findScope } from './clauses.js';
import { isParameter, listClues, type Clue } from './clues.js';
import { outline, type Operand, type Span } from './outline.js';
import { findRounding, type Rounding } from './rounding.js';

export interface Place {
  /** Undefined where nothing shows the parameter's type. */
  operand: OperandType | undefined;
  rounding?: Rounding;
}

/** One for each parameter. `sql` has markers. */
export async function inferParameterTypes(executor: FullExecutor, sql: string): Promise<Place[]> {
  const { syntax, statements } = executor;
  const { lexicon, fromNothing = '' } = syntax;
  const text = ({ start, end }: Span): string => sql.slice(start, end);
  const answers = new Map<string, (OperandType | undefined)[] | undefined>();

  /** Undefined where the server refuses the query, as it does one that names an outer query's table. */
  async function describe(select: string): Promise<(OperandType | undefined)[] | undefined> {
    if (!answers.has(select)) {
      const marked = new MarkedSql(select, lexicon);
      const query = marked.fill((_, at) => syntax.placeholder(at + 1));
      answers.set(select, await unlessRejected(statements.describeOperands!(query, marked.parameters.length)));
    }
    return answers.get(select);
  }

  function* queriesFor(expression: Span, place: Operand): Generator<string> {
    const { definitions, recursive, tables } = findScope(place);
    const prefix =
      definitions.length > 0 ? `WITH ${recursive ? 'RECURSIVE ' : ''}${definitions.map(text).join(', ')} ` : '';
    const value = new MarkedSql(text(expression), lexicon).fill(() => 'NULL');
    let nested = value;
    for (const table of tables) {
      const select = `SELECT ${nested} FROM ${text(table)}`;
      yield prefix + select;
      yield `${prefix}SELECT ${value} FROM ${text(table)}`;
      nested = `(${select})`;
    }
    yield `${prefix}SELECT ${value}${fromNothing}`;
  }

  async function follow(clue: Clue): Promise<OperandType | undefined> {
    if ('type' in clue) {
      // The dialect may have its own way to bind a fraction.
      const fraction = clue.type === 'number' ? await describe(`SELECT 0.5${fromNothing}`) : undefined;
      return { type: clue.type, adapt: fraction?.[0]?.adapt };
    }
    if ('procedure' in clue) return (await describe(text(clue.procedure)))?.[clue.at];
    if ('table' in clue) {
      const { column, table } = clue;
      const found = await describe(`SELECT ${'at' in column ? '*' : text(column)} FROM ${text(table)}`);
      if (!('at' in column)) return found?.[0];
      // An INSERT leaves out generated columns, which would shift the others.
      return found?.length === column.of ? found[column.at] : undefined;
    }
    for (const select of queriesFor(clue.expression, clue.place)) {
      const found = await describe(select);
      if (found) return found[0];
    }
    return undefined;
  }

  async function firstType(clues: Iterable<Clue>): Promise<OperandType | undefined> {
    for (const clue of clues) {
      const found = await follow(clue);
      if (!found) continue;
      if (!clue.summand || found.type === 'float64') return found;
      return /^(?:u?int|float|decimal|number)/.test(found.type) ? follow({ type: 'number' }) : undefined;
    }
    return undefined;
  }

  const concatenates = sql.includes('||') && (await describe(`SELECT 'a' || 'b'${fromNothing}`))?.[0]?.type === 'text';
  const { terms } = outline(sql, tokenise(sql, lexicon, { everyLiteral: true }), concatenates);
  const places: Place[] = [];
  for (const term of terms.filter(isParameter)) {
    const operand = await firstType(listClues(term, terms));
    places[parameterAt(term.tokens[0]!)!] = { operand, rounding: findRounding(term.operand) };
  }
  return places;
}
