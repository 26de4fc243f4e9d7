// Lists what shows a parameter's type, best first, by the rules that SQL itself uses for an untyped literal.
import { isName, type ScalarType } from '@querybasket/core/dialect-kit';
import { parameterAt } from '../template.js';
import { aliasOfItem, findClause, findInsert, plainName, rowValues, selectItems, valueOfItem } from './clauses.js';
import { beside, caseResults, comparedWith, standsAlone } from './comparisons.js';
import { findBrackets, isOperand, wordSet, type Group, type Operand, type Span, type Term } from './outline.js';

export type Clue = (
  | { type: ScalarType | 'number' }
  /** The type of an expression, whose names mean what they do at `place`. */
  | { expression: Span; place: Operand }
  /** The type of a table's column, by its name, or by its position among so many. */
  | { table: Span; column: Span | { at: number; of: number } }
  /** The type of a procedure's argument. */
  | { procedure: Span; at: number }
) & {
  /** The parameter is added to it or taken from it, which shows its type only if that is a number. */
  summand?: true;
};

const NUMBER: Clue = { type: 'number' };
const COUNTS = wordSet('LIMIT OFFSET TOP FIRST NEXT');
const MATCHES = /^(?:NOT )?(?:LIKE|REGEXP|RLIKE|GLOB)$/;
/** Functions whose arguments and result have one type, but for a first argument that is a condition. */
const CHOICES = wordSet('COALESCE IFNULL NVL ISNULL NULLIF GREATEST LEAST MIN MAX IF IIF');
const TAKE_NUMBERS = wordSet('ABS CEIL CEILING EXP FLOOR LN LOG LOG10 MOD POW POWER ROUND SIGN SQRT TRUNCATE SUM AVG');
const GIVE_NUMBERS = wordSet('COUNT TOTAL LENGTH INSTR ROW_NUMBER RANK DENSE_RANK NTILE JULIANDAY UNIXEPOCH');

export function listClues(parameter: Term, terms: readonly Term[]): Iterable<Clue> {
  const operands = [...new Set(terms.map(({ operand }) => operand))];
  /** Aliases can refer to each other. */
  const visited = new Set<Operand>();

  /** Clues from the position of a term. */
  function* fromPlace(term: Term): Generator<Clue, void, undefined> {
    const { operand, prefix } = term;
    if (prefix === 'INTERVAL' && term.tokens.at(-1)?.text.includes('_') && isName(term.tokens.at(-1))) return;
    if (prefix) return yield NUMBER;
    if (operand.terms.length > 1) return yield* fromArithmetic(term);
    if (isCount(operand)) return yield { type: 'int64' };
    if (([1, -1] as const).some((step) => MATCHES.test(beside(operand, step).words))) return yield { type: 'text' };
    const others = comparedWith(operand);
    yield* others.length > 0 ? fromValues(others) : fromContainer(operand);
  }

  function* fromArithmetic(term: Term): Generator<Clue, void, undefined> {
    const { terms: all, operators } = term.operand;
    const at = all.indexOf(term);
    const adjacent = operators.slice(Math.max(at - 1, 0), at + 1);
    if (adjacent.some((operator) => /^(?:\|\||->>?)$/.test(operator))) return;
    if (adjacent.some((operator) => operator !== '+' && operator !== '-')) return yield NUMBER;
    if (at === 0 && all[1]!.prefix === 'INTERVAL') return yield { type: 'timestamp' };
    // A number may be added to a date, but the reverse is also true.
    const others = all.filter((other) => other !== term && !isParameter(other));
    if (at === 0 && operators[0] === '+' && others.every(isLiteral)) yield* fromSum(term.operand);
    for (const other of others) yield* asSummands(fromTerm(other));
    if (others.length === 0) yield* fromSum(term.operand);
  }

  function* fromSum(sum: Operand): Generator<Clue, void, undefined> {
    yield* asSummands(fromValues(comparedWith(sum)));
  }

  function* fromContainer(operand: Operand): Generator<Clue, void, undefined> {
    const { parent } = operand;
    const { call, term, parts } = parent;
    const items = selectItems(parts, parts.indexOf(operand));
    if (items) {
      const at = items.findIndex((item) => valueOfItem(item) === operand);
      if (at < 0) return;
      yield* fromInsert(operand, at, items.length);
      if (term) yield* fromRow(term, at, items.length);
      return yield* fromUses(parent, aliasOfItem(items[at]!));
    }
    if (!term) return;
    const statement = term.operand.parent;
    if (!statement.term && statement.parts[0]?.keyword === 'CALL') return yield* fromArgument(operand);
    if (isConversion(operand)) return yield { expression: term, place: operand };
    const values =
      listChoices(parent) ?? (call === '' || TAKE_NUMBERS.has(call) || call === 'FIELD' ? rowValues(parent) : []);
    const at = values.indexOf(operand);
    if (at < 0) return;
    if (TAKE_NUMBERS.has(call)) return yield NUMBER;
    if (call === '') {
      yield* fromInsert(term.operand, at, values.length);
      return yield* fromRow(term, at, values.length);
    }
    const others = values.filter((value) => value !== operand).filter(isOperand);
    yield* fromValues(others.filter((other) => !other.terms.every(isLiteral)));
    if (call !== 'FIELD') yield* fromPlace(term);
    yield* fromValues(others);
  }

  function* fromRow(row: Term, at: number, width: number): Generator<Clue, void, undefined> {
    if (width === 1) return yield* fromPlace(row);
    const others = comparedWith(row.operand).flatMap((other) => findBrackets(other) ?? []);
    yield* fromValues(others.flatMap((other) => rowValues(other)[at] ?? []));
  }

  function* fromInsert(source: Operand, at: number, of: number): Generator<Clue, void, undefined> {
    const insert = findInsert(source);
    const column = insert?.columns ? rowValues(insert.columns)[at] : { at, of };
    if (insert && column) yield { table: insert.table, column };
  }

  /** In `(SELECT {x} AS id) given`, the type shows where `given.id` is used. */
  function* fromUses(subquery: Group, alias: string | undefined): Generator<Clue, void, undefined> {
    const source = subquery.term?.operand;
    if (!source || alias === undefined) return;
    const { parts } = source.parent;
    const at = parts.indexOf(source);
    const defined = parts[at - 1]?.keyword === 'AS';
    const name = plainName(defined ? parts[at - 2] : parts[at + (parts[at + 1]?.keyword === 'AS' ? 2 : 1)]);
    for (const use of operands) {
      const { tokens } = use.terms[0]!;
      const qualifier = tokens.at(-3);
      const refers = qualifier ? plainName({ ...qualifier, token: qualifier }) === name : use.parent === source.parent;
      if (!refers || plainName(use) !== alias || visited.has(use)) continue;
      visited.add(use);
      yield* fromPlace(use.terms[0]!);
    }
  }

  /** From the types of other values. A literal says least: '2031-07-01' may be a date, and 0 a price. */
  function* fromValues(values: readonly Operand[]): Generator<Clue, void, undefined> {
    const rank = (value: Operand): number => Number(value.terms.every(isLiteral));
    for (const value of values.toSorted((left, right) => rank(left) - rank(right))) {
      if (visited.has(value)) continue;
      visited.add(value);
      const { terms: all, operators } = value;
      if (all.length === 1) yield* fromTerm(all[0]);
      else {
        if (!all.some(isParameter)) yield { expression: value, place: value };
        if (operators.includes('||')) yield { type: 'text' };
        else if (operators.some((operator) => /^(?:[*/%]|DIV|MOD)$/.test(operator))) yield NUMBER;
        else if (all[1]!.prefix === 'INTERVAL') yield { type: 'timestamp' };
        else if (!operators[0]!.startsWith('->')) yield* asSummands(fromTerm(all.find((term) => !isParameter(term))));
      }
    }
  }

  function* fromTerm(term: Term | undefined): Generator<Clue, void, undefined> {
    if (!term || isParameter(term) || term.tokens[0]?.keyword === 'NULL') return;
    const { group, operand, tokens } = term;
    if (isLiteral(term)) return yield tokens[0]!.kind === 'number' ? NUMBER : { type: 'text' };
    if (/^(?:TRUE|FALSE)$/.test(operand.keyword)) return yield { type: 'bool' };
    if (group?.call === '') return yield* fromValues(rowValues(group).slice(0, 1).filter(isOperand));
    // HAVING sees the select list's names before the tables'.
    if (tokens.length === 1 && findClause(operand) === 'HAVING') yield* fromValues(aliased(operand));
    yield { expression: term, place: operand };
    // The rest is for what the server cannot describe by itself.
    if (!group) yield* fromValues(aliased(operand));
    else if (TAKE_NUMBERS.has(group.call) || GIVE_NUMBERS.has(group.call)) yield NUMBER;
    else yield* fromValues(listChoices(group)?.filter(isOperand) ?? []);
  }

  /** The select items that give this name. */
  function aliased(name: Operand): Operand[] {
    const alias = plainName(name);
    return operands.filter((operand) => {
      const { parts } = operand.parent;
      const at = parts.indexOf(operand);
      if (alias === undefined || ![parts[at + 1], parts[at + 2]].some((part) => plainName(part) === alias))
        return false;
      return selectItems(parts, at)?.some((item) => item[0] === operand && aliasOfItem(item) === alias);
    });
  }

  return fromPlace(parameter);
}

function* fromArgument(operand: Operand): Generator<Clue, void, undefined> {
  const { parent } = operand;
  const at = rowValues(parent).indexOf(operand);
  if (at >= 0) yield { procedure: { start: 0, end: parent.start - 1 }, at };
}

export function isParameter({ tokens }: Term): boolean {
  return tokens[0] !== undefined && parameterAt(tokens[0]) !== undefined;
}

function isLiteral({ tokens, prefix }: Term): boolean {
  return prefix !== 'INTERVAL' && (tokens[0]?.kind === 'number' || tokens[0]?.kind === 'string');
}

function isCount(operand: Operand): boolean {
  const { parts, call } = operand.parent;
  const at = parts.indexOf(operand);
  const before = parts[parts[at - 1]?.keyword === ',' && parts[at - 3]?.keyword === 'LIMIT' ? at - 3 : at - 1];
  return COUNTS.has(before?.keyword ?? call);
}

/** A conversion with a format of its own reads text that is not in ISO 8601. */
function isConversion(operand: Operand): boolean {
  const { call, parts } = operand.parent;
  const commas = parts.filter(({ keyword }) => keyword === ',').length;
  if (call === 'CAST') return commas === 0 && standsAlone(operand, /^$/, /^AS\b/);
  return call === 'CONVERT' && commas === 1 && standsAlone(operand, /^,?$/, /^,?$/);
}

function listChoices(group: Group): (Operand | undefined)[] | undefined {
  if (group.call === 'CASE') return caseResults(group);
  return CHOICES.has(group.call) ? rowValues(group).slice(/^II?F$/.test(group.call) ? 1 : 0) : undefined;
}

function* asSummands(clues: Iterable<Clue>): Generator<Clue, void, undefined> {
  for (const clue of clues) yield { ...clue, summand: true };
}
