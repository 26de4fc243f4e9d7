// Finds the clauses around an operand: the tables that its names can refer to, and the list that it is an item of.
import { isName } from '@querybasket/core/dialect-kit';
import {
  findBrackets,
  isOperand,
  splitAtCommas,
  wordSet,
  type Group,
  type Operand,
  type Part,
  type Span,
} from './outline.js';

const VERBS = wordSet('SELECT INSERT REPLACE UPDATE DELETE MERGE');
const SET_OPERATORS = wordSet('UNION INTERSECT EXCEPT MINUS');
const AFTER_TABLES =
  wordSet(`WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR LOCK CONNECT START OPTION SET OUTPUT
  RETURNING WHEN UNION INTERSECT EXCEPT MINUS ;`);
const MODIFIERS = wordSet('LOW_PRIORITY HIGH_PRIORITY IGNORE OR REPLACE ABORT FAIL ROLLBACK INTO');

export interface Scope {
  /** The definitions of each WITH around it, outermost first. */
  definitions: Span[];
  recursive: boolean;
  /** What could follow FROM, innermost first. */
  tables: Span[];
}

export function findScope(operand: Operand): Scope {
  const scope: Scope = { definitions: [], recursive: false, tables: [] };
  for (let inner: Operand | undefined = operand; inner; inner = inner.parent.term?.operand) {
    const parts = statementAround(inner);
    const verbAt = parts.findIndex(({ keyword }) => VERBS.has(keyword));
    if (verbAt < 0) continue;
    const withAt = parts.findIndex(({ keyword }, at) => keyword === 'WITH' && at < verbAt);
    if (withAt >= 0) {
      const recursive = parts[withAt + 1]!.keyword === 'RECURSIVE';
      scope.recursive ||= recursive;
      scope.definitions.unshift(...findSpan(parts.slice(withAt + (recursive ? 2 : 1), verbAt)));
    }
    scope.tables.push(...selectedTables(parts, parts.indexOf(inner)), ...writtenTables(parts.slice(verbAt)));
  }
  return scope;
}

/** The items of the select list that holds the operand, or else of the group's first. */
export function selectItems(parts: readonly Part[], around = 0): Part[][] | undefined {
  const isSelect = ({ keyword }: Part): boolean => keyword === 'SELECT';
  const before = parts.slice(0, around).findLastIndex(isSelect);
  const selectAt = before >= 0 ? before : parts.findIndex(isSelect);
  if (selectAt < 0) return undefined;
  const list = parts.slice(selectAt + 1);
  const end = list.findIndex((part, at) => isFrom(list, at) || AFTER_TABLES.has(part.keyword));
  return splitAtCommas(list.slice(/^(?:DISTINCT|ALL)$/.test(list[0]?.keyword ?? '') ? 1 : 0, end < 0 ? Infinity : end));
}

/** The values of a row, a list or a subquery. An item that is more than an operand and its alias is undefined. */
export function rowValues({ parts }: Group): (Operand | undefined)[] {
  return (selectItems(parts) ?? splitAtCommas(parts)).map(valueOfItem);
}

export function valueOfItem(item: readonly Part[]): Operand | undefined {
  return isOperand(item[0]) && (item.length === 1 || aliasOfItem(item) !== undefined) ? item[0] : undefined;
}

export function aliasOfItem([, ...rest]: readonly Part[]): string | undefined {
  const [alias, more] = rest[0]?.keyword === 'AS' ? rest.slice(1) : rest;
  return more ? undefined : plainName(alias);
}

/** The last part of a name, unquoted and in lower case. */
export function plainName(part: Part | undefined): string | undefined {
  if (isOperand(part) && (part.terms.length > 1 || part.terms[0]!.group)) return undefined;
  const token = isOperand(part) ? part.terms[0]!.tokens.at(-1) : part?.token;
  if (!isName(token)) return undefined;
  return (token!.kind === 'word' ? token!.text : token!.text.slice(1, -1)).toLowerCase();
}

/** Where `source` is a row of VALUES, or an item of a select list, that an INSERT takes. */
export function findInsert(source: Operand): { table: Span; columns: Group | undefined } | undefined {
  const parts = statementAround(source);
  const before = parts.slice(0, parts.indexOf(source));
  const rowsAt = before.findLastIndex(({ keyword }) => /^(?:VALUES?|SELECT)$/.test(keyword));
  const verbAt = parts.findIndex(({ keyword }) => VERBS.has(keyword));
  if (rowsAt <= verbAt || !/^(?:INSERT|REPLACE|MERGE)$/.test(parts[verbAt]!.keyword)) return undefined;
  const inValues = before.slice(rowsAt + 1).every((part) => part.keyword === ',' || findBrackets(part));
  if (before[rowsAt]!.keyword !== 'SELECT' && !inValues) return undefined;
  const [table] = writtenTables(parts.slice(verbAt));
  const lists = before.slice(verbAt, rowsAt).flatMap((part) => (isOperand(part) && part.terms[0]!.group) || []);
  // A MERGE has other brackets before its INSERT, and a union has the calls of its earlier arms.
  const columns =
    parts[verbAt]!.keyword === 'MERGE'
      ? (lists.find(({ call }) => call === 'INSERT') ??
        findBrackets(before[before.findLastIndex(({ keyword }) => keyword === 'INSERT') + 1]))
      : lists.find(({ start }) => start < before.find(({ keyword }) => /^(?:VALUES?|SELECT)$/.test(keyword))!.start);
  return table && { table, columns };
}

/** The keyword of the clause that the operand is in, through any brackets that are not a subquery. */
export function findClause(operand: Operand): string | undefined {
  const { parts, term } = operand.parent;
  const clause = parts
    .slice(0, parts.indexOf(operand))
    .findLast(({ keyword }) => keyword !== 'WHEN' && (VERBS.has(keyword) || AFTER_TABLES.has(keyword)));
  return clause?.keyword ?? (term && findClause(term.operand));
}

/** A block may hold several statements. */
function statementAround(operand: Operand): Part[] {
  const { parts } = operand.parent;
  const at = parts.indexOf(operand);
  const end = parts.findIndex(({ keyword }, index) => keyword === ';' && index > at);
  return parts.slice(parts.slice(0, at).findLastIndex(({ keyword }) => keyword === ';') + 1, end < 0 ? Infinity : end);
}

function selectedTables(parts: readonly Part[], at: number): Span[] {
  const selectAt = parts.slice(0, at).findLastIndex(({ keyword }) => keyword === 'SELECT');
  if (selectAt < 0) return [];
  const rest = parts.slice(selectAt);
  const fromAt = rest.findIndex((part, index) => isFrom(rest, index) || SET_OPERATORS.has(part.keyword));
  return rest[fromAt]?.keyword === 'FROM' ? tablesAt(rest, fromAt + 1) : [];
}

/** The target of a write, and then the other tables that it names. `parts` start at the verb. */
function writtenTables(parts: readonly Part[]): Span[] {
  const verb = parts[0]!.keyword;
  if (verb === 'SELECT') return [];
  const targetAt = parts.findIndex(({ keyword }, at) => at > 0 && !MODIFIERS.has(keyword));
  const target = parts[targetAt];
  if (!target) return [];
  if (verb === 'INSERT' || verb === 'REPLACE') {
    return [{ start: target.start, end: (isOperand(target) && target.terms[0]!.tokens.at(-1)?.end) || target.end }];
  }
  const usingAt = parts.findIndex(({ keyword }) => keyword === 'USING');
  if (verb === 'MERGE') {
    const onAt = parts.findIndex(({ keyword }) => keyword === 'ON');
    return [...findSpan(parts.slice(targetAt, usingAt)), ...findSpan(parts.slice(usingAt + 1, onAt))];
  }
  const others = parts.flatMap((_, at) => (isFrom(parts, at) ? tablesAt(parts, at + 1) : []));
  if (verb === 'DELETE' && usingAt > 0 && !findBrackets(parts[usingAt + 1])) return tablesAt(parts, usingAt + 1);
  return target.keyword === 'FROM' ? others : [...tablesAt(parts, targetAt), ...others];
}

function tablesAt(parts: readonly Part[], start: number): Span[] {
  const rest = parts.slice(start);
  const end = rest.findIndex(({ keyword }, at) => {
    const next = rest[at + 1];
    const nextWord = isOperand(next) ? next.terms[0]!.tokens[0]?.keyword : next?.keyword;
    if (keyword === 'FOR') return nextWord !== 'SYSTEM_TIME';
    if (keyword === 'ON') return nextWord === 'DUPLICATE' || nextWord === 'CONFLICT';
    // A column in a join's condition may have the name of a keyword that is not reserved.
    const isColumn = isOperand(rest[at]) && /^(?:ON|AND|OR|[<>=!]+)$/.test(rest[at - 1]?.keyword ?? '');
    return isFrom(rest, at) || (AFTER_TABLES.has(keyword) && !isColumn);
  });
  return findSpan(end < 0 ? rest : rest.slice(0, end));
}

function isFrom(parts: readonly Part[], at: number): boolean {
  return parts[at]!.keyword === 'FROM' && parts[at - 1]?.keyword !== 'DISTINCT';
}

function findSpan(parts: readonly Part[]): Span[] {
  return parts.length > 0 ? [{ start: parts[0]!.start, end: parts.at(-1)!.end }] : [];
}
