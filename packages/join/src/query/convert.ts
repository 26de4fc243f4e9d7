import type { ColumnType } from '@querybasket/core';
import type { A_Const, A_Expr, CaseExpr, ColumnRef, FuncCall, Node, TypeCast } from 'libpg-query';
import { COMPARISONS, isLiteral, type Expression } from './expression.js';
import type { Operators } from './operators.js';
import { unsupported } from './refusal.js';

export interface Names {
  operators: Operators;
  column(path: string[]): Expression;
}

const NULL: Expression = { op: 'literal', type: 'text', text: null };
const TIME_TYPES = ['date', 'time', 'timestamp', 'timestamptz'];

/** What the parser calls the things that a join does not support. */
const KNOWN_AS: Record<string, string> = {
  SubLink: 'a subquery',
  RowExpr: 'a row of values',
  GroupingSet: 'ROLLUP, CUBE or GROUPING SETS',
  CollateClause: 'COLLATE',
  BooleanTest: 'IS TRUE or IS FALSE',
  MinMaxExpr: 'GREATEST or LEAST',
  SQLValueFunction: 'CURRENT_DATE and similar functions, which differ from node to node',
  A_ArrayExpr: 'ARRAY',
  A_Indirection: 'subscripts',
  AEXPR_DISTINCT: 'IS DISTINCT FROM',
  AEXPR_NOT_DISTINCT: 'IS NOT DISTINCT FROM',
  AEXPR_OP_ANY: 'ANY',
  AEXPR_OP_ALL: 'ALL',
  AEXPR_ILIKE: 'ILIKE',
  AEXPR_SIMILAR: 'SIMILAR TO',
};

/** The parser's tree as a typed expression. */
export function convert(node: Node, names: Names): Expression {
  const all = (nodes: readonly Node[] = []): Expression[] => nodes.map((each) => convert(each, names));
  if ('ColumnRef' in node) return names.column(readPath(node.ColumnRef));
  if ('A_Const' in node) return constant(node.A_Const, names.operators);
  if ('A_Expr' in node) return operator(node.A_Expr, names);
  if ('FuncCall' in node) return call(node.FuncCall, names);
  if ('TypeCast' in node) return cast(node.TypeCast, names);
  if ('CaseExpr' in node) return choice(node.CaseExpr, names);
  if ('CoalesceExpr' in node) return names.operators.coalesce(all(node.CoalesceExpr.args));
  if ('BoolExpr' in node) {
    return {
      op: node.BoolExpr.boolop!.replace('_EXPR', '').toLowerCase(),
      type: 'bool',
      args: all(node.BoolExpr.args),
    };
  }
  if ('NullTest' in node) {
    const op = node.NullTest.nulltesttype === 'IS_NULL' ? 'is null' : 'is not null';
    return { op, type: 'bool', args: all([node.NullTest.arg!]) };
  }
  const kind = Object.keys(node)[0]!;
  throw unsupported(KNOWN_AS[kind] ?? kind);
}

/** A star is the empty name. */
export function readPath({ fields }: ColumnRef): string[] {
  return readWords(fields);
}

function readWords(nodes: readonly Node[] = []): string[] {
  return nodes.map((node) => ('String' in node ? node.String.sval! : ''));
}

function constant({ ival, fval, sval, boolval, isnull }: A_Const, operators: Operators): Expression {
  if (isnull) return NULL;
  if (sval) return { op: 'literal', type: 'text', text: sval.sval ?? '' };
  if (boolval) return { op: 'literal', type: 'bool', text: String(boolval.boolval ?? false) };
  // The parser leaves every number that is not a 32-bit integer as its text.
  if (ival ?? fval) return operators.number(fval?.fval ?? String(ival!.ival ?? 0));
  throw unsupported('a bit string');
}

function operator({ kind, name, lexpr, rexpr }: A_Expr, names: Names): Expression {
  const { operators } = names;
  const symbol = readWords(name).join('.');
  if (kind! in KNOWN_AS) throw unsupported(KNOWN_AS[kind!]!);
  const rest = ('List' in rexpr! ? rexpr.List.items! : [rexpr!]).map((node) => convert(node, names));
  if (!lexpr && symbol !== '-' && symbol !== '+') throw unsupported(`the operator ${symbol}`);
  if (!lexpr && symbol === '-') return operators.negate(rest[0]!);
  const left = lexpr ? convert(lexpr, names) : operators.number('0');
  const [right, last] = rest as [Expression, Expression];
  const negatedIf = (negated: boolean, condition: Expression): Expression =>
    negated ? { op: 'not', type: 'bool', args: [condition] } : condition;
  switch (kind) {
    case 'AEXPR_IN':
      return negatedIf(symbol === '<>', operators.compare('in', [left, ...rest]));
    case 'AEXPR_LIKE':
      return negatedIf(symbol === '!~~', operators.like(left, right));
    case 'AEXPR_NULLIF':
      return operators.choose([operators.compare('=', [left, right]), NULL, left]);
    case 'AEXPR_BETWEEN':
    case 'AEXPR_NOT_BETWEEN': {
      const args = [operators.compare('>=', [left, right]), operators.compare('<=', [left, last])];
      return negatedIf(kind === 'AEXPR_NOT_BETWEEN', { op: 'and', type: 'bool', args });
    }
    default:
      if (COMPARISONS.includes(symbol)) return operators.compare(symbol, [left, right]);
      if (/^[-+*/%]$/.test(symbol)) return operators.arithmetic(symbol, [left, right]);
      if (symbol === '||') return operators.concatenate([left, right]);
      throw unsupported(`the operator ${symbol}`);
  }
}

function call(node: FuncCall, names: Names): Expression {
  const name = readWords(node.funcname).join('.').replace('pg_catalog.', '');
  if (node.over) throw unsupported('a window function');
  if (node.agg_filter) throw unsupported('FILTER', 'Put a CASE inside the aggregate.');
  if (node.agg_order ?? node.func_variadic) throw unsupported(`this form of ${name}()`);
  if (name === 'like_escape') throw unsupported('ESCAPE');
  if (node.agg_distinct && name !== 'count') throw unsupported(`${name}(DISTINCT …)`);
  const args = (node.args ?? []).map((argument) => convert(argument, names));
  return names.operators.call(node.agg_distinct ? 'count distinct' : name, args);
}

function cast({ arg, typeName }: TypeCast, names: Names): Expression {
  const type = readWords(typeName!.names).at(-1)!;
  const value = convert(arg!, names);
  const plain = !typeName!.typmods && !typeName!.arrayBounds;
  if (plain && type === 'float8') return names.operators.float(value);
  if (plain && TIME_TYPES.includes(type) && isLiteral(value) && value.text !== null) {
    return names.operators.typed(value.text, type as ColumnType);
  }
  throw unsupported(
    `CAST to ${type}`,
    'Cast a number to double precision, or convert the column in a view on each node.',
  );
}

function choice({ arg, args = [], defresult }: CaseExpr, names: Names): Expression {
  const subject = arg && convert(arg, names);
  const branches = args.flatMap((node) => {
    const { expr, result } = (node as Extract<Node, { CaseWhen: unknown }>).CaseWhen;
    const test = convert(expr!, names);
    return [subject ? names.operators.compare('=', [subject, test]) : test, convert(result!, names)];
  });
  return names.operators.choose([...branches, defresult ? convert(defresult, names) : NULL]);
}
